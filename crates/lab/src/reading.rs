//! A lesson's docs page, as it reads beside the live figures.

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd};
use samples::{Lesson, Settings};

/// The page as HTML. The lab shows a live run, so the title and recorded figures are left out and
/// recorded output is folded away. Each command in its prose becomes a link to that experiment.
pub fn html(lesson: &Lesson) -> String {
    let (mut hidden, mut folded, mut linked) = (false, false, false);
    let events =
        Parser::new_ext(lesson.text.page, Options::ENABLE_TABLES).filter_map(|event| match event {
            Event::Start(Tag::Heading { level: HeadingLevel::H1, .. })
            | Event::End(TagEnd::Heading(HeadingLevel::H1)) => {
                hidden = matches!(event, Event::Start(_));
                None
            }
            Event::Html(marker) => {
                let was_folded = std::mem::replace(&mut folded, marker.starts_with("<!-- run:"));
                hidden = marker.starts_with("<!-- figure:");
                let opening =
                    folded.then_some("<details><summary>The command and its output</summary>");
                opening.or(was_folded.then_some("</details>")).map(|tag| Event::Html(tag.into()))
            }
            Event::InlineHtml(_) => None,
            _ if hidden => None,
            Event::Start(Tag::Link { dest_url, link_type, title, id }) => {
                let address = address_of(lesson, &dest_url);
                linked = address.is_some();
                Some(Event::Start(Tag::Link { dest_url: address?.into(), link_type, title, id }))
            }
            Event::End(TagEnd::Link) if !linked => None,
            Event::Code(code) => Some(match experiment(&code) {
                Some((address, flags)) => {
                    let [address, flags] =
                        [address, flags].map(|text| report::html::escaped(&text));
                    Event::InlineHtml(
                        format!("<a href=\"{address}\"><code>{flags}</code></a>").into(),
                    )
                }
                None => Event::Code(code),
            }),
            event => Some(event),
        });
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events);
    html
}

/// Where a link in the docs leads in the lab. The rest of the repository is not served.
fn address_of(lesson: &Lesson, link: &str) -> Option<String> {
    let file = link.split('#').next()?.rsplit('/').next()?;
    if link.starts_with("https://") {
        Some(link.into())
    } else if link.ends_with(&format!("lessons/{}.rs", lesson.text.stem)) {
        Some("#source".into())
    } else {
        let other = samples::course()
            .iter()
            .find(|other| file.strip_suffix(".md") == Some(other.text.stem))?;
        Some(format!("/{}", other.name))
    }
}

/// The address of the experiment that a command runs, and the command from the lesson's name on.
fn experiment(command: &str) -> Option<(String, String)> {
    let (_, asked) = command.split_once("-p samples -- ")?;
    let words = shlex::split(asked)?;
    let (name, flags) = words.split_first()?;
    let lesson = samples::find(name).ok()?;
    let pair = |pair: &'_ [String]| {
        Some((
            pair[0].strip_prefix('-')?.trim_start_matches('-').to_owned(),
            pair.get(1).map_or("on", |value| value).to_owned(),
        ))
    };
    let pairs: Vec<(String, String)> = flags.chunks(2).map(pair).collect::<Option<_>>()?;
    Settings::parse(lesson, pairs.iter().map(|(name, value)| (name.as_str(), value.as_str())))
        .ok()?;
    let query = form_urlencoded::Serializer::new(String::new()).extend_pairs(pairs).finish();
    Some((format!("/{}?{query}", lesson.name), asked.into()))
}
