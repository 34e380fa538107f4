//! Output is written whole or not at all, never over an input, and a closed pipe is quiet.

use crate::folder::{Folder, fixture};
use std::io::{Read, Write};
use std::process::{Command, Stdio};

const EARLIER: &str = "an earlier result\n";

#[test]
fn no_output_replaces_an_input() {
    let folder = Folder::new();
    folder.text("fit iris.csv -o iris.model");
    folder.write("new.csv", fixture("iris.csv"));
    folder.write("table.svg", fixture("iris.csv"));
    let model = folder.bytes("iris.model");
    for line in [
        "predict iris.model new.csv -o new.csv",
        "predict iris.model new.csv -o ./iris.model",
        "predict iris.csv new.csv -o iris.csv",
        "fit table.svg -o table.svg",
        "search iris.csv new.csv -k 1 -o new.csv",
        "cluster iris.csv -k 150 --init new.csv -o new.csv",
        "tune table.svg --plot table.svg",
    ] {
        folder.refuses(line, &["also an input"]);
    }
    folder.refuses("fit iris.csv -o new.csv", &[".model"]);
    folder.refuses("cluster iris.csv -k 2 -o a.svg --plot a.svg", &["its own file"]);
    assert!(
        ["iris.csv", "new.csv", "table.svg"]
            .iter()
            .all(|name| folder.read(name) == fixture("iris.csv"))
    );
    assert_eq!(folder.bytes("iris.model"), model);
}

#[test]
fn a_bad_row_far_down_leaves_the_earlier_file_whole() {
    let rows = format!("note,x{}|last,inf", format!("|{},1.5", "words ".repeat(40)).repeat(30_000));
    let folder = Folder::of("x,y|1.5,A|9.5,B").with("new.csv", &rows);
    folder.write("out.csv", EARLIER);
    folder.refuses("predict data.csv new.csv -k 1 -o out.csv", &["line 30002"]);
    assert_eq!(folder.read("out.csv"), EARLIER);
    assert_eq!(std::fs::read_dir(folder.path("")).unwrap().count(), 3, "a draft was left behind");
}

#[test]
#[cfg(unix)]
fn an_interrupted_run_leaves_the_earlier_file_whole() {
    // A kill cannot be caught, so that alone leaves its draft behind.
    for (signal, files_left) in [("INT", 2), ("KILL", 3)] {
        let folder = Folder::of("x,y|1.5,A|9.5,B");
        folder.write("out.csv", EARLIER);
        let mut command = folder.command("predict data.csv - -k 1 -o out.csv");
        let mut child = command.stdin(Stdio::piped()).spawn().unwrap();
        // A pipe holds little, so once this is written the first pieces have been answered.
        let rows = format!("note,x\n{}", format!("{},1.5\n", "words ".repeat(40)).repeat(60_000));
        let mut open_pipe = child.stdin.take().unwrap();
        open_pipe.write_all(rows.as_bytes()).unwrap();
        let kill = format!("kill -{signal} {}", child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        assert_eq!(child.wait().unwrap().code(), None);
        assert_eq!(folder.read("out.csv"), EARLIER);
        assert_eq!(std::fs::read_dir(folder.path("")).unwrap().count(), files_left);
    }
}

/// A limit on the size of files stands in for a full disk: the write fails part of the way through.
#[test]
#[cfg(unix)]
fn a_full_disk_leaves_the_earlier_file_whole() {
    let folder = Folder::new();
    for (line, name) in [
        ("fit wine.csv -o out.model", "out.model"),
        ("predict wine.csv wine.csv -o out.csv", "out.csv"),
        ("search wine.csv -k 50 -o out.npy", "out.npy"),
        ("map wine.csv --plot out.png", "out.png"),
    ] {
        folder.write(name, EARLIER);
        let nearest = folder.command(line);
        let mut shell = Command::new("sh");
        shell
            .args(["-c", "trap '' XFSZ; ulimit -f 4; exec \"$0\" \"$@\""])
            .arg(nearest.get_program());
        let output = shell.args(nearest.get_args()).current_dir(folder.path("")).output().unwrap();
        assert_eq!(output.status.code(), Some(1), "{line}");
        assert!(String::from_utf8_lossy(&output.stderr).contains(&format!("cannot write {name}")));
        assert_eq!(folder.read(name), EARLIER);
    }
}

#[test]
fn a_closed_pipe_ends_quietly_and_a_file_is_still_finished() {
    let folder = Folder::new();
    for line in [
        "search digits.csv -k 40",
        "search digits.csv -k 40 --json",
        "predict digits.csv digits.csv -k 1 -o -",
        "predict digits.csv digits.csv -k 1 --json -o out.csv",
        "completions bash",
    ] {
        let mut child =
            folder.command(line).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0]).unwrap();
        let output = child.wait_with_output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{line}: {output:?}");
    }
    assert_eq!(folder.read("out.csv").lines().count(), 1798);
}

#[test]
fn every_verb_has_a_figure_in_every_format() {
    let folder = Folder::new();
    for line in [
        "inspect iris.csv",
        "tune iris.csv",
        "evaluate iris.csv --target 1 --model lasso",
        "fit iris.csv --model centroid -o a.model",
        "inspect a.model",
        "predict iris.csv --at 5,3,1,0",
        "search iris.csv -k 2",
        "cluster iris.csv -k 3 --use 1",
        "map iris.csv --use 3,4",
        "map iris.csv --use 3 --metric cosine",
        "map iris.csv --target 1",
        "map iris.csv --target 1 --use 3",
    ] {
        for (name, start) in [("a.svg", &b"<svg"[..]), ("a.png", b"\x89PNG"), ("a.html", b"<!")] {
            folder.text(&format!("{line} --plot {name}"));
            assert!(folder.bytes(name).starts_with(start), "{line}: {name}");
        }
    }
}

#[test]
fn a_files_text_cannot_drive_the_terminal() {
    let folder = Folder::of("x\u{1b}[2J,class|1.5,a\u{1b}[31m|2.5,a\u{1b}[31m|8.5,b|9.5,b");
    for verb in [
        "inspect",
        "tune",
        "evaluate",
        "map",
        "search -k 1",
        "cluster -k 2",
        "predict --explain data.csv",
    ] {
        assert!(!folder.text(&format!("{verb} data.csv")).contains('\u{1b}'), "{verb}");
    }
}
