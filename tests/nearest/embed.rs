//! `nearest embed`, and searching and classifying with what it writes.

use crate::folder::Folder;

#[test]
#[cfg(not(feature = "pretrained"))]
fn without_the_feature_it_prints_the_command_that_builds_it() {
    for line in ["embed", "embed notes.txt -o notes.npy"] {
        Folder::new().refuses(line, &["run: cargo install", "--features pretrained"]);
    }
}

#[cfg(feature = "pretrained")]
mod built {
    use super::Folder;
    use crate::docs::root;
    use crate::stand_in::{FOLDER, MODEL, StandIn};
    use std::{fs, process::Stdio};
    use tables::{Options, Table};

    fn array(folder: &Folder, name: &str) -> Vec<Vec<f64>> {
        let table = Table::open(folder.path(name), &Options::default()).unwrap();
        table.points().unwrap().iter().map(Into::into).collect()
    }

    /// Runs `embed` on the tiny model, and gives its report.
    fn tiny(folder: &Folder, flags: &str) -> String {
        folder.prose(&format!("embed {flags} --model '{FOLDER}'"))
    }

    #[test]
    fn every_row_keeps_its_place() {
        let folder = Folder::of("row,note|7,\"ab, cd\"|8,|9,=x").with("a.txt", "ab, cd\r|\r|=x");
        tiny(&folder, "--say 'ab, cd' --say '' --say =x -o said.npy");
        assert!(tiny(&folder, "a.txt -o a.npy").contains("means nothing: 1 text, on line 2."));
        let report = tiny(&folder, "data.csv -o data.npy");
        assert!(
            report.contains("the column \"note\"") && report.contains("on line 3."),
            "{report}"
        );
        assert_eq!(array(&folder, "said.npy").len(), 3);
        assert_eq!(array(&folder, "a.npy"), array(&folder, "said.npy"));
        assert_eq!(array(&folder, "data.npy"), array(&folder, "said.npy"));
        assert_eq!(folder.read("a.rows.csv"), "row,text\n0,\"ab, cd\"\n1,\n2,'=x\n");
        assert!(folder.read("data.rows.csv").starts_with("array row,row,note\n0,7,"));
    }

    #[test]
    fn one_column_of_sentences_is_read_whole() {
        let folder = Folder::of("Note|the cat sat|a dog ran|my hen left");
        tiny(&folder, "--say 'the cat sat' --say 'a dog ran' --say 'my hen left' -o said.npy");
        for flags in ["data.csv", "data.csv --text note"] {
            tiny(&folder, &format!("{flags} -o data.npy"));
            assert_eq!(array(&folder, "data.npy"), array(&folder, "said.npy"), "{flags}");
        }
    }

    #[test]
    fn a_long_text_is_pointed_out() {
        let folder = Folder::new().with("a.txt", &format!("short|{}", "long ".repeat(99)));
        assert!(tiny(&folder, "a.txt -o a.npy").contains("48 tokens, the model's limit: 1 text"));
    }

    #[test]
    fn bad_input_is_refused_and_no_input_is_overwritten() {
        let folder = Folder::of("a,b|1,2").with("a.rows.csv", "note|x").with("empty.txt", " ");
        folder.write("paper.pdf", b"%PDF\0\0\0");
        folder.refuses("embed data.csv -o a.npy", &["no column of text"]);
        folder.refuses("embed data.csv --text c -o a.npy", &["data.csv", "\"c\""]);
        folder.refuses("embed data.csv -o out.csv", &[".npy"]);
        folder.refuses("embed a.rows.csv -o a.npy", &["a.rows.csv"]);
        folder.refuses("embed empty.txt -o a.npy", &["no text"]);
        folder.refuses("embed paper.pdf -o a.npy", &["is not text"]);
        folder.refuses("embed . -o a.npy", &["no pictures"]);
        assert!(!folder.path("a.npy").exists() && folder.read("a.rows.csv") == "note\nx\n");
    }

    #[test]
    fn a_download_says_its_size_and_offline_nothing_connects() {
        let (folder, hub) = (Folder::new(), StandIn::start());
        let run = |offline: Option<&str>| {
            let mut command = folder.command(&format!("embed --say a -o a.npy --model {MODEL}"));
            command.env("HF_ENDPOINT", &hub.endpoint).env("HF_HUB_CACHE", folder.path("cache"));
            command.env_remove("HILBERT_NO_NETWORK").env_remove("HF_HUB_OFFLINE");
            let output = command.envs(offline.map(|switch| (switch, "1"))).output().unwrap();
            let connected = !std::mem::take(&mut hub.state().requests).is_empty();
            assert_eq!(connected, offline.is_none());
            (output.status.success(), String::from_utf8(output.stderr).unwrap())
        };
        let switches = [Some("HILBERT_NO_NETWORK"), Some("HF_HUB_OFFLINE")];
        for (worked, said) in switches.map(run) {
            assert!(!worked && said.contains("is not in the cache"), "{said}");
        }
        hub.state().hang_up_after = Some(0);
        let (worked, said) = run(None);
        assert!(!worked && said.starts_with("Downloading tests/tiny-bert (15"), "{said}");
        assert!(!folder.path("a.npy").exists());
        hub.state().hang_up_after = None;
        assert!(run(None).0);
        assert_eq!(switches.map(run), [(true, String::new()), (true, String::new())]);
    }

    #[test]
    fn text_is_searched_and_classified_by_meaning() {
        let sentences = root().join("samples/src/lessons/embeddings/sentences.txt");
        let rows = fs::read_to_string(sentences).unwrap().replace(": ", "\t");
        let folder = Folder::new().with("notes.tsv", &format!("topic\tnote\n{rows}"));
        // This may download MiniLM, and say so.
        assert!(folder.run("embed notes.tsv --text note -o notes.npy").status.success());
        let labels = "--labels notes.tsv --target topic";
        let scores = folder.json(&format!("evaluate notes.npy {labels}"));
        assert!(scores["rows"] == 48 && scores["errors"].as_u64().unwrap() < 12, "{scores}");

        let mut query = folder.command("embed --say 'lost luggage' -o -");
        let mut query = query.stdout(Stdio::piped()).spawn().unwrap();
        let mut search = folder.command("search notes.npy - -k 1 --show notes.rows.csv");
        let found = search.stdin(query.stdout.take().unwrap()).output().unwrap().stdout;
        assert!(query.wait().unwrap().success());
        assert!(String::from_utf8(found).unwrap().contains("My suitcase never arrived."));

        folder.text("embed --say 'a mild flu' -o new.npy");
        let answers = folder.json(&format!("predict notes.npy new.npy {labels}"));
        assert_eq!(answers["predictions"][0]["label"], "health");
    }

    #[test]
    #[ignore = "downloads 102 MB"]
    fn pictures_are_labelled_by_folder_and_none_is_dropped() {
        let folder = Folder::new();
        for (from, to) in
            [("flower.jpg", "b/1.jpg"), ("wide.png", "a/2.png"), ("turned.jpg", "a/1.jpg")]
        {
            let to = folder.path("photos").join(to);
            fs::create_dir_all(to.parent().unwrap()).unwrap();
            fs::copy(root().join("fixtures/pretrained/pictures").join(from), to).unwrap();
        }
        assert!(folder.run("embed photos -o photos.npy").status.success());
        let rows = "row,picture,folder\n0,a/1.jpg,a\n1,a/2.png,a\n2,b/1.jpg,b\n";
        assert_eq!(folder.read("photos.rows.csv").replace('\\', "/"), rows);
        folder.text("embed photos/b/1.jpg -o one.npy");
        assert_eq!(array(&folder, "one.npy")[0], array(&folder, "photos.npy")[2]);
        let answers =
            folder.json("predict photos.npy one.npy -k 1 --labels photos.rows.csv --target folder");
        assert_eq!(answers["predictions"][0]["label"], "b");

        folder.write("photos/a/0.png", "no picture");
        folder.refuses("embed photos -o photos.npy", &["0.png"]);
        assert_eq!(array(&folder, "photos.npy").len(), 3);
    }
}
