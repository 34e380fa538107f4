//! Fetching files from the hub: ask their sizes, say the total, then download and check each.

use super::cache::{Cache, make_room};
use crate::{Error, Result, progress};
use indicatif::{DecimalBytes, ProgressBar};
use sha2::{Digest, Sha256};
use std::{
    fmt::Display,
    fs::{self, File},
    io::{self, BufRead, BufReader, Read},
    path::Path,
    sync::Arc,
    time::Duration,
};
use ureq::{
    Agent,
    tls::{RootCerts, TlsConfig},
};

/// What the hub says of a file before sending it.
struct Remote {
    url: String,
    commit: String,
    hash: String,
    size: u64,
}

/// Puts the missing files in the cache, and returns the commit that they belong to.
pub fn all(endpoint: &str, model: &str, files: &[&str], cache: &Cache) -> Result<String> {
    let agent = agent();
    let mut commit = "main".to_owned();
    let mut missing = Vec::new();
    for &file in files {
        // The first answer names the commit, so a model that changes meanwhile is not mixed.
        let remote = describe(&agent, endpoint, model, &commit, file)?;
        commit.clone_from(&remote.commit);
        if !cache.snapshot(&commit).join(file).is_file() {
            missing.push((file, remote));
        }
    }
    let total = missing.iter().fold(0_u64, |sum, (_, remote)| sum.saturating_add(remote.size));
    eprintln!("Downloading {model} ({}) to {}", DecimalBytes(total), cache.folder().display());
    let bar = progress::bytes(total);
    for (file, remote) in missing {
        let _lock = cache.lock(&remote.hash)?;
        if !cache.blob(&remote.hash).is_file() {
            download(&agent, &remote, cache, &bar)?;
        }
        if !cache.snapshot(&commit).join(file).is_file() {
            cache.link(&remote.hash, &commit, file)?;
        }
    }
    cache.set_commit(&commit)?;
    Ok(commit)
}

#[allow(deprecated, reason = "only public files travel, and the newer provider is a long C build")]
fn agent() -> Agent {
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()));
    Agent::config_builder()
        .tls_config(tls.build())
        .accept_encoding("identity")
        .timeout_connect(Some(Duration::from_secs(20)))
        .timeout_per_read(Some(Duration::from_secs(300)))
        .build()
        .new_agent()
}

fn failure(url: &str, why: impl Display) -> Error {
    Error::Download { url: url.into(), why: why.to_string() }
}

/// The hub sends a small file on to another of its own paths, and a large one to a storage host.
/// Only the hub's answers carry the commit, so only the first kind of redirect is followed.
fn describe(agent: &Agent, endpoint: &str, model: &str, at: &str, file: &str) -> Result<Remote> {
    let mut url = format!("{endpoint}/{model}/resolve/{at}/{file}");
    for _ in 0..10 {
        let response = match agent.head(&url).config().max_redirects(0).build().call() {
            Err(ureq::Error::StatusCode(status @ (401 | 403 | 404))) => {
                return Err(Error::NotOnHub { model: model.into(), file: file.into(), status });
            }
            other => other.map_err(|why| failure(&url, why))?,
        };
        let header = |name: &str| response.headers().get(name)?.to_str().ok();
        if let Some(path) = header("location").filter(|to| to.starts_with('/')) {
            let origin: Vec<_> = endpoint.splitn(4, '/').take(3).collect();
            url = origin.join("/") + path;
            continue;
        }
        // These two become file names.
        let hex = |text: Option<&str>| {
            let text = text?.trim_start_matches("W/").trim_matches('"');
            (text.len() >= 40 && text.chars().all(|c| c.is_ascii_hexdigit())).then(|| text.into())
        };
        let remote = || {
            let commit = hex(header("x-repo-commit"))?;
            let hash = hex(header("x-linked-etag").or(header("etag")))?;
            let size = header("x-linked-size").or(header("content-length"))?.parse().ok()?;
            let url = format!("{endpoint}/{model}/resolve/{commit}/{file}");
            Some(Remote { url, commit, hash, size })
        };
        return remote().ok_or_else(|| failure(&url, "the answer is not a model hub's"));
    }
    Err(failure(&url, "too many redirects"))
}

/// Carries on from whatever an earlier try left, and names the blob only once it is whole.
fn download(agent: &Agent, remote: &Remote, cache: &Cache, bar: &ProgressBar) -> Result<()> {
    let Remote { url, hash, size, .. } = remote;
    let part = cache.part(hash);
    make_room(&part)?;
    let mut file =
        File::options().create(true).append(true).open(&part).map_err(Error::file(&part))?;
    let mut have = file.metadata().map_err(Error::file(&part))?.len();
    if have < *size {
        let mut request = agent.get(url);
        if have > 0 {
            request = request.header("range", format!("bytes={have}-"));
        }
        let response = request.call().map_err(|why| failure(url, why))?;
        if response.status() != 206 {
            // The server sends everything, whatever was asked.
            File::create(&part).map_err(Error::file(&part))?;
            have = 0;
        }
        bar.inc(have);
        let body = bar.wrap_read(response.into_body().into_reader().take(size - have));
        let mut body = BufReader::with_capacity(1 << 20, body);
        have += io::copy(&mut body, &mut file).map_err(|why| failure(url, why))?;
    }
    if have < *size {
        return Err(failure(url, format!("it stopped after {have} of {size} bytes")));
    }
    file.sync_all().map_err(Error::file(&part))?;
    drop(file);
    // Weights are named by their SHA-256; the small text files, by a shorter hash of git's.
    if have > *size || (hash.len() == 64 && sha256(&part).map_err(Error::file(&part))? != *hash) {
        fs::remove_file(&part).map_err(Error::file(&part))?;
        return Err(failure(url, "what arrived does not match its checksum, and was thrown away"));
    }
    fs::rename(&part, cache.blob(hash)).map_err(Error::file(&part))
}

fn sha256(path: &Path) -> io::Result<String> {
    let mut reader = BufReader::with_capacity(1 << 20, File::open(path)?);
    let mut digest = Sha256::new();
    while let chunk @ [_, ..] = reader.fill_buf()? {
        digest.update(chunk);
        let length = chunk.len();
        reader.consume(length);
    }
    Ok(digest.finalize().iter().map(|byte| format!("{byte:02x}")).collect())
}
