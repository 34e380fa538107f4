use std::fs;
use std::io::{self, Write};

use report::output::{self, Error, WholeFile};
use report::{Figure, Report};

#[test]
fn an_unfinished_file_leaves_the_earlier_one_and_no_draft() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out.csv");
    fs::write(&path, "earlier").unwrap();
    let mut file = WholeFile::create(&path, &[]).unwrap();
    file.write_all(&vec![b'x'; 1 << 20]).unwrap();
    assert_eq!(fs::read(&path).unwrap(), b"earlier");
    drop(file);
    assert_eq!(fs::read(&path).unwrap(), b"earlier");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);

    output::write(&path, &[], b"later").unwrap();
    assert_eq!(fs::read(&path).unwrap(), b"later");
}

#[test]
fn an_input_is_never_replaced_under_any_name() {
    let folder = tempfile::tempdir().unwrap();
    let input = folder.path().join("data.csv");
    fs::write(&input, "data").unwrap();
    fs::hard_link(&input, folder.path().join("link.csv")).unwrap();
    for name in ["data.csv", "./data.csv", "link.csv"] {
        let outcome = output::write(&folder.path().join(name), &[&input], b"lost");
        assert!(matches!(outcome, Err(Error::OverInput(_))), "{name}");
    }
    assert_eq!(fs::read(&input).unwrap(), b"data");
}

#[cfg(unix)]
#[test]
fn a_private_file_stays_private_and_a_link_stays_a_link() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = tempfile::tempdir().unwrap();
    let (path, link) = (folder.path().join("model"), folder.path().join("link"));
    fs::write(&path, "earlier").unwrap();
    fs::set_permissions(&path, fs::Permissions::from_mode(0o600)).unwrap();
    symlink(&path, &link).unwrap();
    output::write(&link, &[], b"later").unwrap();
    assert!(link.is_symlink());
    assert_eq!(fs::read(&path).unwrap(), b"later");
    assert_eq!(fs::metadata(&path).unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn a_missing_folder_is_named_and_the_draft_is_not() {
    let folder = tempfile::tempdir().unwrap();
    let message =
        output::write(&folder.path().join("absent/out.csv"), &[], b"").unwrap_err().to_string();
    assert!(message.contains("out.csv") && !message.contains(".draft"), "{message}");
}

#[test]
fn a_closed_pipe_is_no_error_but_a_full_disk_is() {
    assert!(output::printed(Err(io::ErrorKind::BrokenPipe.into())).is_ok());
    assert!(output::printed(Err(io::ErrorKind::StorageFull.into())).is_err());
}

#[test]
fn a_plot_takes_its_format_from_its_name() {
    let folder = tempfile::tempdir().unwrap();
    let plot = |report: &Report, name: &str| {
        let path = folder.path().join(name);
        output::plot(report, &path, &[]).map(|()| fs::read(path).unwrap())
    };
    let mut report = Report::new("Two figures");
    assert!(matches!(plot(&report, "a.svg"), Err(Error::NoFigure(_))));
    report.figure(Figure::new("a", "First", "x", "y")).figure(Figure::new("b", "Second", "x", "y"));
    assert!(matches!(plot(&report, "a.pdf"), Err(Error::Format(_))));
    assert!(plot(&report, "a.PNG").unwrap().starts_with(b"\x89PNG"));
    for name in ["a.svg", "a.html"] {
        let text = String::from_utf8(plot(&report, name).unwrap()).unwrap();
        assert!(text.contains(">First</text>") && text.contains(">Second</text>"));
    }
}
