//! What the lab refuses.

use std::io::Write;
use std::net::TcpStream;
use std::process::Command;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::server::{Lab, encoded};

#[test]
fn it_listens_on_loopback_and_answers_only_its_own_page() {
    let lab = Lab::start();
    assert!(lab.address.ip().is_loopback());
    let (own, port) = (lab.address, lab.address.port());
    for (headers, status) in [
        (format!("Host: {own}\r\nOrigin: http://{own}"), 200),
        (format!("Host: LocalHost:{port}"), 200),
        (format!("Host: other.example:{port}"), 403),
        (format!("Host: localhost.other.example:{port}"), 403),
        (format!("Host: localhost:{port}@other.example"), 403),
        ("Accept: */*".into(), 403),
        (format!("Host: {own}\r\nOrigin: http://other.example"), 403),
        (format!("Host: {own}\r\nOrigin: http://127.0.0.1:1"), 403),
        (format!("Host: {own}\r\nOrigin: null"), 403),
    ] {
        for path in ["/", "/Nearest", "/page/main.js", "/api/course"] {
            assert_eq!(
                lab.send(&format!("GET {path}"), &headers, b"").status,
                status,
                "{path} {headers}"
            );
        }
    }
}

#[test]
fn another_site_may_link_to_a_lesson_but_not_run_one() {
    let lab = Lab::start();
    let headers = format!("Host: {}\r\nSec-Fetch-Site: cross-site", lab.address);
    let page = lab.send("GET /Nearest?k=3", &headers, b"");
    assert!(page.status == 200 && page.head.contains("default-src 'self'"));
    assert_eq!(lab.send("GET /api/lessons/Nearest/view", &headers, b"").status, 403);
}

#[test]
fn a_bad_address_is_refused_in_words() {
    let lab = Lab::start();
    for (path, status, words) in [
        ("/Nearest?k=0", 400, "--k takes a whole number from 1"),
        ("/api/lessons/Nearest/view?k=99999999999", 400, "--k takes a whole number from 1"),
        ("/Nearest?sed=1", 400, "Did you mean seed?"),
        ("/Nearest?k=%3Cscript%3E", 400, "&lt;script&gt;"),
        ("/Nerest", 404, "Did you mean Nearest?"),
        ("/Embeddings", 404, "--features pretrained"),
        ("/Nearest?upload=0", 410, "drop the file on the page again"),
        ("/api/lessons/Nearest/files/absent.svg", 404, "no such figure"),
        ("/page/absent.js", 404, "no such file"),
    ] {
        let reply = lab.get(path);
        assert!(reply.status == status && reply.text().contains(words), "{path}: {}", reply.text());
    }
}

#[test]
fn no_address_names_a_local_file() {
    let lab = Lab::start();
    let file = encoded(concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures/iris.csv"));
    for lesson in samples::course() {
        for key in ["data", "upload"] {
            let status = lab.get(&format!("/api/lessons/{}/view?{key}={file}", lesson.name)).status;
            assert!((400..500).contains(&status), "{} {key}", lesson.name);
        }
    }
}

#[test]
fn requests_that_never_finish_hold_up_no_others() {
    let lab = Lab::start();
    let stall = |_| {
        let mut stream = TcpStream::connect(lab.address).unwrap();
        write!(stream, "POST /api/uploads?name=a.csv HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n\r\nx").unwrap();
        stream
    };
    let _stalled: Vec<_> = (0..12).map(stall).collect();
    assert_eq!(lab.get("/api/lessons/Nearest/view").status, 200);
}

#[test]
fn a_port_that_is_taken_is_named() {
    let lab = Lab::start();
    let port = lab.address.port().to_string();
    let second = Command::new(env!("CARGO_BIN_EXE_lab"))
        .args(["--no-open", "--port", &port])
        .output()
        .unwrap();
    assert_eq!(second.status.code(), Some(1));
    assert!(
        String::from_utf8_lossy(&second.stderr).contains(&format!("cannot listen on port {port}"))
    );
}

/// `PROPTEST_CASES` makes this a longer search.
#[test]
fn any_settings_give_a_view_or_a_refusal() {
    let lab = Lab::start();
    let number = "-?[0-3]|[0-9]{1,2}|-?[0-2]\\.[0-9]|1e-?[0-9]{1,3}|NaN|inf|18446744073709551615";
    let point = format!("({number}),({number})");
    let edit = format!("add:{point},[0-3]|move:({number}),{point}|label:{point}|remove:({number})");
    let value = format!("{number}|({point};){{0,4}}|(({edit});){{1,4}}|last|on|off|.{{0,9}}");
    let value = proptest::string::string_regex(&value).unwrap();
    let settings = proptest::collection::vec(
        (any::<prop::sample::Index>(), value, any::<prop::sample::Index>()),
        1..5,
    );
    let cases =
        if std::env::var_os("PROPTEST_CASES").is_some() { Config::default().cases } else { 150 };
    let config = Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 50,
        ..Config::default()
    };

    let outcome = TestRunner::new(config).run(
        &(any::<prop::sample::Index>(), settings),
        |(lesson, settings)| {
            let lesson = lesson.get(samples::course());
            let controls = lesson.controls();
            let pairs: Vec<String> = (settings.iter().enumerate())
                .map(|(i, (which, value, option))| {
                    // All but the first value go to a setting that takes them, so that most cases reach the lesson.
                    let takes =
                        |name| samples::Settings::parse(lesson, [(name, value.as_str())]).is_ok();
                    let willing: Vec<_> = controls
                        .iter()
                        .filter(|it| takes(it.name) || (i == 0 && settings.len() == 1))
                        .collect();
                    let control = if willing.is_empty() {
                        which.get(&controls)
                    } else {
                        *which.get(&willing)
                    };
                    match &control.range {
                        samples::settings::Range::Choice { options } => {
                            format!("{}={}", control.name, option.get(options))
                        }
                        _ => format!("{}={}", control.name, encoded(value)),
                    }
                })
                .collect();
            let path = format!("/api/lessons/{}/view?{}", lesson.name, pairs.join("&"));
            let reply = lab.get(&path);
            prop_assert!(reply.status < 500, "{path}: {}", reply.text());
            prop_assert!(
                reply.status != 200 || !reply.text().contains("NaN") || path.contains("NaN"),
                "{path}"
            );
            Ok(())
        },
    );
    outcome.unwrap();
}
