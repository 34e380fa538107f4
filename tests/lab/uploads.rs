//! The user's own tables.

use serde_json::json;
use tables::{Options, Table};

use crate::server::Lab;

const PENGUINS: &[u8] = include_bytes!("../../fixtures/penguins.csv");

#[test]
fn a_table_opens_in_every_lesson_that_takes_one() {
    let lab = Lab::start();
    let upload = lab.upload("my penguins.csv", PENGUINS).json();
    assert_eq!((&upload["rows"], &upload["columns"][0]), (&json!(344), &json!("species")));
    let id = upload["id"].as_str().unwrap();
    assert_eq!(lab.get(&format!("/api/uploads/{id}")).json(), upload);
    for (lesson, columns) in [("Boundary", "&target=species"), ("KMeans", ""), ("Polynomial", "")] {
        let view = lab.get(&format!("/api/lessons/{lesson}/view?upload={id}{columns}")).json();
        assert!(view["command"].as_str().unwrap().contains("--data 'my penguins.csv'"));
        assert!(view["figures"][0]["svg"].as_str().unwrap().contains("bill_length_mm"), "{lesson}");
    }
}

#[test]
fn a_bad_file_gets_the_readers_own_message() {
    let lab = Lab::start();
    for (name, bytes) in [
        ("empty.csv", &b""[..]),
        ("cut.xlsx", b"PK\x03\x04"),
        ("odd.arff", b"@relation r\n@attribute a numeric\n@data\n1,2\n"),
    ] {
        let error = Table::from_bytes(name, bytes.to_vec(), &Options::default()).unwrap_err();
        let reply = lab.upload(name, bytes);
        assert_eq!((reply.status, reply.text()), (400, error.to_string()));
    }
}

#[test]
fn a_file_past_the_limit_is_refused_before_it_is_sent() {
    let lab = Lab::start();
    let reply = lab.send(
        "POST /api/uploads?name=big.csv",
        "Host: localhost\r\nContent-Length: 32000001",
        b"",
    );
    assert!(reply.status == 413 && reply.text().contains("up to 32 MB"), "{}", reply.text());
}

#[test]
fn the_tables_in_use_are_kept_and_the_rest_let_go() {
    let lab = Lab::start();
    let path = |i: usize| {
        let upload = lab.upload("same.csv", format!("a,b\n{i},1\n2,3\n").as_bytes()).json();
        format!("/api/uploads/{}", upload["id"].as_str().unwrap())
    };
    let (used, idle) = (path(0), path(1));
    for i in 2..12 {
        path(i);
        assert_eq!(lab.get(&used).status, 200);
    }
    assert_eq!(lab.get(&idle).status, 410);
    assert_eq!(path(1), idle, "the same file brings its links back");
}
