//! A column of text as categories, with the spellings of one category joined.

use crate::words::{folded, is_gap, spelling, trimmed};
use foldhash::HashMap;
use search::Threads;
use std::borrow::Cow;
use std::cmp::Reverse;
use unicode_normalization::UnicodeNormalization;

/// Some cells of a column, each distinct one stored once.
#[derive(Default)]
pub(crate) struct Spellings<'a> {
    /// Each cell's number, and how often it came.
    seen: HashMap<Cow<'a, str>, (u32, usize)>,
    rows: Vec<u32>,
}

impl<'a> Spellings<'a> {
    pub fn push(&mut self, cell: Cow<'a, str>) {
        let next = self.seen.len() as u32;
        let (id, count) = self.seen.entry(cell).or_insert((next, 0));
        *count += 1;
        self.rows.push(*id);
    }
}

/// The categories of a column. Nothing here depends on the order of its rows.
#[derive(Debug, Clone, Default)]
pub(crate) struct Categories {
    /// In sort order.
    pub names: Vec<String>,
    /// How many rows each has.
    pub counts: Vec<usize>,
    /// Each row's place in `names`. A gap has the place after the last.
    pub codes: Vec<u32>,
    /// Rare spellings, and the categories that they joined.
    pub joined: Vec<(String, usize)>,
    /// The categories that differ from another only in letter case, yet stay apart.
    pub apart: Vec<usize>,
}

/// One distinct cell of one part of the column.
struct Entry<'a> {
    /// The first bytes of `folded`, which settle most comparisons without a visit to memory.
    start: u128,
    folded: String,
    spelling: Cow<'a, str>,
    written: &'a str,
    count: usize,
    part: usize,
    id: u32,
}

impl Categories {
    /// Joins the parts of a column. Categories that the file has `declared` stand as they are.
    pub fn new<'a>(parts: &[&'a Spellings], declared: bool) -> Self {
        let entries_of = |(part, spellings): (usize, &'a Spellings)| {
            let mut entries = Vec::with_capacity(spellings.seen.len());
            for (cell, &(id, count)) in &spellings.seen {
                let written = trimmed(cell);
                if !(written.is_empty() || (!declared && is_gap(written))) {
                    let (folded, spelling) = (folded(written), spelling(written));
                    let start = start_of(&folded);
                    entries.push(Entry { start, folded, spelling, written, count, part, id });
                }
            }
            sort(&mut entries);
            entries
        };
        let threads = Threads::for_work(parts.iter().map(|part| 100 * part.seen.len()).sum());
        let sorted = threads.map(parts.iter().copied().enumerate(), entries_of);
        let mut entries: Vec<Entry> = sorted.into_iter().flatten().collect();
        sort(&mut entries);

        // Each category, as its name, its own entries, the spellings that join it, and whether it
        // has a twin in another letter case.
        let mut groups = Vec::new();
        for alike in entries.chunk_by(|a, b| a.start == b.start && a.folded == b.folded) {
            if let [_] = alike {
                groups.push((name(alike), alike, Vec::new(), false));
                continue;
            }
            let mut cases: Vec<&[Entry]> =
                alike.chunk_by(|a, b| a.spelling == b.spelling).collect();
            cases.sort_by_key(|case| Reverse(rows(case)));
            let rare = |case: &&[Entry]| is_rare(rows(case), rows(cases[0]));
            if !declared && cases[1..].iter().all(rare) {
                groups.push((name(cases[0]), alike, cases.split_off(1), false));
            } else {
                let twin = cases.len() > 1;
                groups.extend(cases.into_iter().map(|case| (name(case), case, Vec::new(), twin)));
            }
        }
        groups.sort_by(|a, b| a.0.cmp(&b.0));

        let mut all = Self::default();
        let gap = groups.len() as u32;
        let mut codes: Vec<Vec<u32>> = parts.iter().map(|it| vec![gap; it.seen.len()]).collect();
        for (code, (label, members, joined, twin)) in groups.into_iter().enumerate() {
            members.iter().for_each(|entry| codes[entry.part][entry.id as usize] = code as u32);
            all.names.push(label);
            all.counts.push(rows(members));
            all.joined.extend(joined.into_iter().map(|case| (name(case), code)));
            all.apart.extend(twin.then_some(code));
        }
        for (part, codes) in parts.iter().zip(codes) {
            all.codes.extend(part.rows.iter().map(|&id| codes[id as usize]));
        }
        all
    }

    /// A row's category, or `None` for a gap.
    pub fn of(&self, row: usize) -> Option<&str> {
        self.names.get(self.codes[row] as usize).map(String::as_str)
    }

    pub fn gaps(&self) -> usize {
        self.codes.len() - self.counts.iter().sum::<usize>()
    }
}

fn start_of(text: &str) -> u128 {
    let mut start = [0; 16];
    start.iter_mut().zip(text.bytes()).for_each(|(to, byte)| *to = byte);
    u128::from_be_bytes(start)
}

/// Brings the spellings of each category together. Runs that are in order already are only merged.
fn sort(entries: &mut [Entry]) {
    entries.sort_by(|a, b| {
        (a.start, &a.folded, &a.spelling, a.written).cmp(&(
            b.start,
            &b.folded,
            &b.spelling,
            b.written,
        ))
    });
}

fn rows(entries: &[Entry]) -> usize {
    entries.iter().map(|entry| entry.count).sum()
}

/// A slip of the shift key: one row alone, or at most a quarter as many as the usual spelling.
fn is_rare(count: usize, usual: usize) -> bool {
    count * 4 <= usual || (count == 1 && usual > 1)
}

/// The commonest way that a spelling was written.
fn name(entries: &[Entry]) -> String {
    let forms = entries.chunk_by(|a, b| a.written == b.written);
    let written = forms.min_by_key(|form| Reverse(rows(form))).map_or("", |form| form[0].written);
    if written.is_ascii() { written.into() } else { written.nfc().collect() }
}
