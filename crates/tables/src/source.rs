//! Where bytes come from: a file, standard input or memory, gzipped or not.

use crate::limits::{out_of_memory, zeros};
use crate::{Error, Limits, Result};
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use flate2::read::MultiGzDecoder;
use search::Threads;
use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Cursor, ErrorKind, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

type Reader = Box<dyn Read + Send>;

/// The bytes of one input, unpacked.
pub(crate) struct Source {
    pub name: String,
    pub limits: Limits,
    /// The first few bytes, which tell the format. The reader still yields them.
    pub head: Vec<u8>,
    reader: Reader,
    /// The path and size of a plain file, which can be read in many places at once.
    file: Option<(PathBuf, u64)>,
    position: u64,
}

impl Source {
    /// Opens a file, or standard input for `-`.
    pub fn open(path: &Path, limits: Limits) -> Result<Self> {
        if path == Path::new("-") {
            return Self::new("standard input".into(), Box::new(io::stdin()), None, limits);
        }
        let name = path.display().to_string();
        let file = File::open(path).map_err(|error| unreadable(&name, &error))?;
        let size = file.metadata().ok().filter(|about| about.is_file()).map(|about| about.len());
        let plain = size.filter(|&size| size > 0).map(|size| (path.to_owned(), size));
        Self::new(name, Box::new(file), plain, limits)
    }

    pub fn from_bytes(name: &str, bytes: Vec<u8>, limits: Limits) -> Result<Self> {
        Self::new(name.into(), Box::new(Cursor::new(bytes)), None, limits)
    }

    pub fn new(
        name: String,
        reader: Reader,
        mut file: Option<(PathBuf, u64)>,
        limits: Limits,
    ) -> Result<Self> {
        let (mut head, mut reader) = peek(reader).map_err(|error| unreadable(&name, &error))?;
        if head.starts_with(b"\x1f\x8b") {
            let unpacker = Unpacker(MultiGzDecoder::new(reader.take(u64::MAX)), 0);
            (head, reader) = peek(Box::new(unpacker)).map_err(|error| unreadable(&name, &error))?;
            file = None;
        }
        Ok(Self { name, limits, head, reader, file, position: 0 })
    }

    /// How many bytes are left, if that is known.
    pub fn remaining(&self) -> Option<u64> {
        self.file.as_ref().map(|(_, size)| size.saturating_sub(self.position))
    }

    /// Recodes UTF-16 as it is read, so that the text can be cut at any line end.
    pub fn recoded(self) -> Self {
        let reader = Box::new(encoding_rs_io::DecodeReaderBytes::new(self.reader));
        Self { reader, file: None, ..self }
    }

    /// Appends up to `count` bytes, and says whether they were the last.
    pub fn read_some(&mut self, bytes: &mut Vec<u8>, count: usize) -> Result<bool> {
        bytes.try_reserve(count).map_err(|_| out_of_memory(&self.name))?;
        let read = self.reader.by_ref().take(count as u64).read_to_end(bytes);
        let read = read.map_err(|error| unreadable(&self.name, &error))?;
        self.position += read as u64;
        Ok(read < count)
    }

    /// Fills a buffer. Most of the time goes on touching new memory, so all cores share the job.
    pub fn read_exact(&mut self, buffer: &mut [u8]) -> Result<()> {
        const PIECE: usize = 4 << 20;
        let start = self.position;
        self.position += buffer.len() as u64;
        let outcome = match &self.file {
            None => self.reader.read_exact(buffer),
            Some((path, _)) => {
                let threads = Threads::for_work(buffer.len() / 4);
                let pieces = threads.map(buffer.chunks_mut(PIECE).enumerate(), |(index, piece)| {
                    let mut file = File::open(path)?;
                    file.seek(SeekFrom::Start(start + (index * PIECE) as u64))?;
                    file.read_exact(piece)
                });
                pieces.into_iter().collect()
            }
        };
        outcome.map_err(|error| unreadable(&self.name, &error))
    }

    /// Everything, within the limits. If it `is_text`, an endless line is refused early.
    pub fn read_all(mut self, is_text: bool) -> Result<Vec<u8>> {
        if let Some(size) = self.remaining() {
            self.limits.check_bytes(&self.name, size)?;
            let mut bytes = zeros(&self.name, size as usize)?;
            self.read_exact(&mut bytes)?;
            return Ok(bytes);
        }
        let (mut bytes, mut lines, mut line_start) = (Vec::new(), 0, 0);
        loop {
            let old = bytes.len();
            let done = self.read_some(&mut bytes, old.clamp(1 << 16, 1 << 20))?;
            self.limits.check_bytes(&self.name, bytes.len() as u64)?;
            if done {
                return Ok(bytes);
            }
            if is_text {
                let new = &bytes[old..];
                lines += memchr::memchr_iter(b'\n', new).count();
                line_start = memchr::memrchr2(b'\n', b'\r', new).map_or(line_start, |at| old + at);
                self.limits.check_line(&self.name, lines + 1, bytes.len() - line_start)?;
                self.limits.check_shape(&self.name, lines, 0)?;
            }
        }
    }
}

/// The text of a file that is no table, or of standard input for `-`, in whatever encoding and
/// gzipped or not.
pub fn read_text(path: impl AsRef<Path>, limits: &Limits) -> Result<String> {
    Ok(decode(Source::open(path.as_ref(), *limits)?.read_all(true)?))
}

fn peek(mut reader: Reader) -> io::Result<(Vec<u8>, Reader)> {
    let mut head = Vec::new();
    reader.by_ref().take(8).read_to_end(&mut head)?;
    Ok((head.clone(), Box::new(Cursor::new(head).chain(reader))))
}

/// Unpacks gzip, counting the bytes that go in and come out.
struct Unpacker(MultiGzDecoder<io::Take<Reader>>, u64);

impl Read for Unpacker {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Self(decoder, unpacked) = self;
        let count = decoder.read(buffer)?;
        *unpacked += count as u64;
        if *unpacked > Limits::unpacked(u64::MAX - decoder.get_ref().limit()) {
            return Err(io::Error::new(ErrorKind::FileTooLarge, Limits::packed_too_tightly()));
        }
        Ok(count)
    }
}

fn unreadable(name: &str, error: &io::Error) -> Error {
    let problem = match error.kind() {
        ErrorKind::NotFound => "there is no such file. Check the name and the folder.".into(),
        ErrorKind::IsADirectory => "this is a folder. Name a file in it.".into(),
        ErrorKind::UnexpectedEof => "the file is cut short. Save or download it again.".into(),
        ErrorKind::FileTooLarge => error.to_string(),
        _ => format!("it cannot be read: {error}."),
    };
    Error::at(name, problem)
}

/// Bytes as text, in the encoding that their byte-order mark or their first accents point to.
pub(crate) fn decode(bytes: Vec<u8>) -> String {
    // Plain ASCII tells the detector nothing, bar the letters just before an accent.
    let start = Encoding::ascii_valid_up_to(&bytes).saturating_sub(64);
    let end = bytes.len().min(start + (1 << 16));
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[start..end], end == bytes.len());
    match detector.guess(None, Utf8Detection::Allow).decode(&bytes).0 {
        // Text that needed no change keeps its buffer.
        Cow::Borrowed(text) if text.len() == bytes.len() => {
            String::from_utf8(bytes).expect("the decoder found it to be UTF-8")
        }
        text => text.into_owned(),
    }
}
