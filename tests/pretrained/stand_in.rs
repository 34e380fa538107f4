//! A stand-in for the hub, on this machine. It serves the tiny BERT the way the real one does.

use sha2::{Digest, Sha256};
use std::{
    fs,
    io::{BufRead, BufReader, Write},
    net::{TcpListener, TcpStream},
    sync::{Arc, Mutex, MutexGuard},
    thread,
};

pub const MODEL: &str = "tests/tiny-bert";
pub const COMMIT: &str = "0123456789abcdef0123456789abcdef01234567";
pub const FOLDER: &str =
    concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures/pretrained/tiny-bert");
pub const FILES: [&str; 7] = [
    "1_Pooling/config.json",
    "config.json",
    "model.safetensors",
    "modules.json",
    "sentence_bert_config.json",
    "tokenizer.json",
    "tokenizer_config.json",
];

/// What the stand-in has seen, and how it is to misbehave when it sends the weights.
#[derive(Default)]
pub struct State {
    /// One line for each connection.
    pub requests: Vec<String>,
    pub hang_up_after: Option<usize>,
    pub garble: bool,
    pub ignore_ranges: bool,
}

pub struct StandIn {
    pub endpoint: String,
    state: Arc<Mutex<State>>,
}

impl StandIn {
    pub fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let endpoint = format!("http://{}", listener.local_addr().unwrap());
        let state = Arc::<Mutex<State>>::default();
        let (shared, address) = (state.clone(), endpoint.clone());
        thread::spawn(move || {
            for stream in listener.incoming() {
                serve(stream.unwrap(), &address, &mut shared.lock().unwrap());
            }
        });
        Self { endpoint, state }
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }
}

fn serve(mut stream: TcpStream, endpoint: &str, state: &mut State) {
    let lines = BufReader::new(&stream).lines().map_while(Result::ok);
    let lines: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
    let range = lines.iter().find_map(|line| line.strip_prefix("range: bytes="));
    let from = range.map_or(0, |range| range.trim_end_matches('-').parse().unwrap());
    let words: Vec<&str> = lines[0].split(' ').collect();
    state.requests.push(format!("{} {} from {from}", words[0], words[1]));

    let (head, body) = answer(words[1], from, endpoint, state);
    let head =
        format!("HTTP/1.1 {head}\r\ncontent-length: {}\r\nconnection: close\r\n\r\n", body.len());
    let sent = match (words[0], state.hang_up_after) {
        ("HEAD", _) => 0,
        (_, Some(most)) if words[1] == "/storage" => most.min(body.len()),
        _ => body.len(),
    };
    // The client may have gone.
    let _ = stream.write_all(&[head.as_bytes(), &body[..sent]].concat());
}

fn answer(path: &str, from: usize, endpoint: &str, state: &State) -> (String, Vec<u8>) {
    let read = |file: &str| fs::read(format!("{FOLDER}/{file}")).unwrap();
    if path == "/storage" {
        let mut bytes = read("model.safetensors");
        *bytes.last_mut().unwrap() ^= u8::from(state.garble);
        let whole = from == 0 || state.ignore_ranges;
        return if whole {
            ("200 OK".into(), bytes)
        } else {
            ("206 Part".into(), bytes[from..].into())
        };
    }
    let prefixes = [
        format!("/{MODEL}/resolve/main/"),
        format!("/{MODEL}/resolve/{COMMIT}/"),
        "/small/".into(),
    ];
    let Some(file) = prefixes.iter().find_map(|prefix| path.strip_prefix(prefix)) else {
        return ("401 Unauthorized".into(), Vec::new());
    };
    let bytes = read(file);
    let hash: String = Sha256::digest(&bytes).iter().map(|byte| format!("{byte:02x}")).collect();
    let commit = format!("x-repo-commit: {COMMIT}");
    if file == "model.safetensors" {
        let linked = format!("x-linked-etag: \"{hash}\"\r\nx-linked-size: {}", bytes.len());
        (format!("302 Found\r\nlocation: {endpoint}/storage\r\n{commit}\r\n{linked}"), Vec::new())
    } else if path.starts_with("/small/") {
        (format!("200 OK\r\n{commit}\r\netag: W/\"{:.40}\"", hash), bytes)
    } else {
        (format!("307 Elsewhere\r\nlocation: /small/{file}"), b"Redirecting".into())
    }
}
