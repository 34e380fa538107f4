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

#[test]
fn an_upload_is_read_as_it_is_told_and_the_command_says_how() {
    let (lab, file) = (Lab::start(), b"a;b\n1,500;2,250\n3,500;9,250\n5,500;4,250\n8,500;1,250\n");
    let post = |reading: &str| {
        let headers = format!("Host: {}\r\nContent-Length: {}", lab.address, file.len());
        lab.send(&format!("POST /api/uploads?name=a.csv&{reading}"), &headers, file)
    };
    let id = |reading| post(reading).json()["id"].as_str().unwrap().to_owned();
    let ask = |what, id| lab.get(&format!("/api/lessons/KMeans/{what}?upload={id}&k=1")).json();
    let across = |reading| ask("files/report.json", id(reading))["centres"][0][0].as_f64().unwrap();
    assert!(across("decimal=comma") < 9.0 && across("decimal=point") > 1000.0);
    let command = &ask("view", id("decimal=comma"))["command"];
    assert_eq!(command, "cargo run -p samples -- KMeans --data a.csv --decimal comma --k 1");
    assert_eq!([post("decimal=dot").status, post("colour=red").status], [400, 400]);
}
