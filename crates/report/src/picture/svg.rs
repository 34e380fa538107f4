//! A scene as SVG. Places are written to a tenth of a unit, each as a step from the last.

use super::Frame;
use super::palette::{self, PAPER};
use super::scene::{Form, Item, Scene, Style, Text, sheet};
use crate::Point;
use crate::html::escaped;

const SHARED: &str = r#"font-family="Inter,'Segoe UI',Helvetica,Arial,sans-serif" fill="none" stroke-linecap="round" stroke-linejoin="round""#;

/// A whole file, with its own background and dark colours.
pub fn file(scenes: &[Scene]) -> String {
    let (corners, [width, height]) = sheet(scenes);
    let mut body =
        format!("<rect width=\"{width}\" height=\"{height}\" fill=\"#{:06x}\"/>\n", PAPER.light);
    for (scene, [x, y]) in scenes.iter().zip(corners) {
        body += &format!("<g transform=\"translate({x} {y})\">\n");
        write_items(&mut body, &scene.items, &scene.frame);
        body += "</g>\n";
    }
    let title = scenes.iter().map(|scene| escaped(&scene.title)).collect::<Vec<_>>().join("; ");
    let style = palette::style(|attribute| body.contains(attribute));
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{}\" height=\"{}\" viewBox=\"0 0 {width} {height}\" role=\"img\" {SHARED}>\n\
         <title>{title}</title>\n<style>:root{{color-scheme:light dark}}{style}</style>\n{body}</svg>\n",
        width * 1.25,
        height * 1.25,
    )
}

/// An element for a page, which supplies the background and the dark colours.
pub fn element(scene: &Scene) -> String {
    let title = escaped(&scene.title);
    let mut svg = format!(
        "<svg viewBox=\"0 0 {} {}\" role=\"img\" aria-label=\"{title}\" {SHARED}>\n",
        scene.width, scene.height
    );
    write_items(&mut svg, &scene.items, &scene.frame);
    svg + "</svg>"
}

fn write_items(svg: &mut String, items: &[Item], frame: &Frame) {
    for item in items {
        match item {
            Item::Outlines(lines, _) if lines.is_empty() => {}
            Item::Stamps(_, places, _) if places.is_empty() => {}
            Item::Outlines(lines, style) => {
                let mut data = String::new();
                for line in lines.iter().filter(|line| line.len() > 1) {
                    write_pair(&mut data, "M", tenths(line[0]));
                    write_steps(&mut data, line);
                }
                let holes = style.fill.is_some() && lines.len() > 1;
                write_path(svg, &data, style, if holes { " fill-rule=\"evenodd\"" } else { "" });
            }
            Item::Stamps(form, places, style) => write_stamps(svg, form, places, style),
            Item::Text(text) => write_text(svg, text),
            Item::Framed(items) => {
                // An inner <svg> clips with no id, which could clash with another figure's in one page.
                let Frame { left, top, width, height, .. } = frame;
                *svg += &format!(
                    "<svg x=\"{left}\" y=\"{top}\" width=\"{width}\" height=\"{height}\" viewBox=\"{left} {top} {width} {height}\">\n"
                );
                write_items(svg, items, frame);
                *svg += "</svg>\n";
            }
        }
    }
}

fn write_stamps(svg: &mut String, form: &Form, places: &[Point], style: &Style) {
    let mut stamp = |start: Point, outline: &str, style: &Style| {
        let mut data = String::new();
        for place in places {
            write_pair(&mut data, "M", tenths([place[0] + start[0], place[1] + start[1]]));
            data += outline;
        }
        write_path(svg, &data, style, "");
    };
    match (form, style.fill) {
        // A stroke of no length with round ends is the shortest way to write a disc.
        (Form::Circle(radius), Some((colour, 1.0))) => {
            let rim = style.stroke.map_or(0.0, |(_, width)| width);
            if let Some((colour, _)) = style.stroke {
                stamp([0.0, 0.0], "h0", &Style::line(colour, 2.0 * radius + rim));
            }
            stamp([0.0, 0.0], "h0", &Style::line(colour, 2.0 * radius - rim));
        }
        (Form::Circle(radius), _) => {
            let (r, across) = (short(*radius), short(2.0 * short(*radius)));
            stamp([-r, 0.0], &format!("a{r} {r} 0 1 0 {across} 0a{r} {r} 0 1 0-{across} 0"), style);
        }
        (Form::Polygon(corners), _) => {
            let mut outline = String::new();
            write_steps(&mut outline, corners);
            stamp(corners[0], &(outline + "z"), style);
        }
    }
}

fn write_path(svg: &mut String, data: &str, style: &Style, extra: &str) {
    *svg += "<path";
    if let Some((colour, opacity)) = style.fill {
        *svg += &format!(" fill=\"#{:06x}\"", colour.light);
        if opacity < 1.0 {
            *svg += &format!(" fill-opacity=\"{opacity:.3}\"");
        }
    }
    if let Some((colour, width)) = style.stroke {
        *svg += &format!(" stroke=\"#{:06x}\" stroke-width=\"{}\"", colour.light, short(width));
    }
    if !style.dashes.is_empty() {
        let dashes: Vec<String> = style.dashes.iter().map(f32::to_string).collect();
        *svg += &format!(" stroke-dasharray=\"{}\"", dashes.join(" "));
    }
    svg.extend([extra, " d=\"", data, "\"/>\n"]);
}

fn write_text(svg: &mut String, text: &Text) {
    let [x, y] = text.at.map(short);
    let place = if text.upright {
        format!("transform=\"translate({x} {y})rotate(-90)\"")
    } else {
        format!("x=\"{x}\" y=\"{y}\"")
    };
    let anchor =
        ["", " text-anchor=\"middle\"", " text-anchor=\"end\""][(2.0 * text.anchor) as usize];
    let weight = if text.bold { " font-weight=\"600\"" } else { "" };
    let (size, colour, words) = (text.size, text.colour.light, escaped(&text.text));
    *svg += &format!(
        "<text {place} font-size=\"{size}\" fill=\"#{colour:06x}\"{anchor}{weight}>{words}</text>\n"
    );
}

/// The steps from each point to the next. They are taken after rounding, so errors do not add up.
fn write_steps(data: &mut String, points: &[Point]) {
    for (i, pair) in points.windows(2).enumerate() {
        let (from, to) = (tenths(pair[0]), tenths(pair[1]));
        write_pair(data, if i == 0 { "l" } else { " " }, [to[0] - from[0], to[1] - from[1]]);
    }
}

/// Two numbers of tenths. A map has tens of thousands, for which `format!` is too slow.
fn write_pair(data: &mut String, before: &str, pair: [i64; 2]) {
    for (before, tenths) in [before, " "].into_iter().zip(pair) {
        *data += if tenths < 0 && before == " " { "" } else { before };
        *data += if tenths < 0 { "-" } else { "" };
        *data += itoa::Buffer::new().format(tenths.abs() / 10);
        if tenths % 10 != 0 {
            data.push('.');
            data.push(char::from(b'0' + (tenths.abs() % 10) as u8));
        }
    }
}

fn tenths(point: Point) -> [i64; 2] {
    point.map(|c| (c * 10.0).round() as i64)
}

fn short(value: f64) -> f64 {
    (value * 10.0).round() / 10.0
}
