//! The lab shows what the lessons compute.

use samples::{Cache, Settings};

use crate::server::Lab;

#[test]
fn every_lesson_has_its_page_text_source_and_view() {
    let lab = Lab::start();
    let course = lab.get("/api/course").json();
    assert!(course["lessons"].as_array().unwrap().len() >= 3);
    for entry in course["lessons"].as_array().unwrap() {
        let lesson = samples::find(entry["name"].as_str().unwrap()).unwrap();
        let name = lesson.name;
        assert_eq!(lab.get(&format!("/{}?seed=3", name.to_lowercase())).status, 200);

        let described = lab.get(&format!("/api/lessons/{name}")).json();
        assert_eq!(described["sources"], serde_json::json!(lesson.text.sources));
        let text = described["text"].as_str().unwrap();
        assert!(
            text.contains("Try it yourself") && text.contains(&format!("<a href=\"/{name}?")),
            "{name}: {text}"
        );
        assert!(
            !text.contains("<img") && !text.contains("<!--") && !text.contains("href=\"../"),
            "{name}: {text}"
        );

        let settings = Settings::parse(lesson, [("seed", "3")]).unwrap();
        let report = lesson.run(&settings, None, &Cache::default()).unwrap().report;
        assert_eq!(
            lab.get(&format!("/api/lessons/{name}/files/report.json?seed=3")).json(),
            report.to_json()
        );
        let view = lab.get(&format!("/api/lessons/{name}/view?seed=3")).json();
        assert_eq!(view["command"], format!("cargo run -p samples -- {name} --seed 3"));
        assert_eq!(view["claims"], report::html::claims(&report));

        // Whatever can be handled is bound to a setting of the kind that the page will write.
        let parts = view["body"].as_array().unwrap().iter().chain([&view]);
        let figures: Vec<_> = parts.flat_map(|part| part["figures"].as_array().unwrap()).collect();
        assert_eq!(figures.len(), report.figures().count());
        for handles in figures.iter().flat_map(|figure| figure["handles"].as_array().unwrap()) {
            let control = described["controls"]
                .as_array()
                .unwrap()
                .iter()
                .find(|it| it["name"] == handles["setting"]);
            let kinds =
                (handles["kind"].as_str().unwrap(), control.unwrap()["kind"].as_str().unwrap());
            assert!(
                matches!(
                    kinds,
                    ("drag", "point") | ("drag" | "place", "placed") | ("edit", "edits")
                ),
                "{name}: {kinds:?}"
            );
        }
    }
}

#[test]
fn saved_files_are_those_of_the_command_line() {
    let lab = Lab::start();
    let lesson = samples::find("Nearest").unwrap();
    let report = lesson
        .run(&Settings::parse(lesson, [("k", "3")]).unwrap(), None, &Cache::default())
        .unwrap()
        .report;
    let figure = report.figures().next().unwrap();
    let saved = |file: &str| lab.get(&format!("/api/lessons/Nearest/files/{file}?k=3")).body;
    assert!(saved(&format!("{}.svg", figure.id)) == figure.to_svg().as_bytes());
    assert!(saved(&format!("{}.png", figure.id)) == figure.to_png());
    assert!(saved("report.html") == report.to_html().as_bytes());
}

#[test]
fn every_file_of_the_page_is_built_in() {
    let lab = Lab::start();
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/page")).unwrap() {
        let entry = entry.unwrap();
        let name = entry.file_name().into_string().unwrap();
        if name != "index.html" {
            assert!(
                lab.get(&format!("/page/{name}")).body == std::fs::read(entry.path()).unwrap(),
                "{name}"
            );
        }
    }
}
