//! Finding and reading pictures, which needs no model.

use crate::reference::fixture;
use pretrained::{Album, read_picture};
use std::{fs, path::PathBuf};

#[test]
fn an_album_is_sorted_labelled_and_accounts_for_every_file() {
    let folder = tempfile::tempdir().unwrap();
    for name in
        ["owl/b.JPG", "owl/a.png", "cat/tabby/c.heic", "top.webp", "notes.txt", "owl/._a.png"]
    {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, "not a picture").unwrap();
    }
    let album = Album::open(folder.path()).unwrap();
    let sorted = ["cat/tabby/c.heic", "owl/a.png", "owl/b.JPG", "top.webp"];
    assert_eq!(album.pictures, sorted.map(PathBuf::from));
    assert_eq!(album.labels(), ["cat/tabby", "owl", "owl", ""]);
    assert_eq!(album.others, [PathBuf::from("notes.txt")]);
    for (row, name) in ["c.heic", "a.png", "b.JPG", "top.webp"].into_iter().enumerate() {
        assert!(album.read(row).unwrap_err().to_string().contains(name));
    }
}

#[test]
fn a_folder_with_no_pictures_is_an_error() {
    let error = Album::open(&fixture("tiny-bert")).unwrap_err();
    assert!(error.to_string().contains("holds no pictures"));
}

#[test]
fn a_picture_is_read_as_a_viewer_shows_it() {
    let read = |name| read_picture(&fixture("pictures").join(name)).unwrap();
    assert_eq!(read("turned.jpg").dimensions(), (240, 320));
    let drawing = read("transparent.png");
    assert!(drawing.pixels().filter(|pixel| pixel.0 == [255; 3]).count() > 235 * 260 / 4);
}

#[test]
fn a_picture_is_known_by_its_content_and_must_be_whole() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("misnamed.gif");
    for (name, size) in [("wide.png", (901, 333)), ("flower.jpg", (640, 427))] {
        let bytes = fs::read(fixture("pictures").join(name)).unwrap();
        fs::write(&path, &bytes).unwrap();
        assert_eq!(read_picture(&path).unwrap().dimensions(), size);
        fs::write(&path, &bytes[..bytes.len() / 2]).unwrap();
        assert!(read_picture(&path).is_err(), "half of {name} was read");
    }
}

#[test]
fn a_header_that_claims_a_huge_picture_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("huge.bmp");
    let header = [54_u32, 0, 54, 40, 60_000, 60_000, 24 << 16 | 1, 0, 0, 0, 0, 0, 0];
    fs::write(&path, [b"BM", header.map(u32::to_le_bytes).as_flattened()].concat()).unwrap();
    assert!(read_picture(&path).unwrap_err().to_string().contains("limit"));
}
