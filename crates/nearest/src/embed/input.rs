//! What is to be embedded, and a table that says which row is which.

use super::Embed;
use anyhow::{Result, ensure};
use pretrained::Album;
use report::number::count;
use std::path::Path;
use tables::{Kind, Limits, Options, Table};

pub enum Content {
    Texts(Vec<String>),
    Pictures(Album),
}

pub struct Input {
    pub content: Content,
    /// The table that the texts are a column of.
    table: Option<Table>,
    /// What was assumed.
    pub notes: Vec<String>,
}

impl Input {
    pub fn read(flags: &Embed) -> Result<Self> {
        let (column, options) = (flags.text.as_deref(), flags.reading.options());
        match flags.input.as_deref() {
            None => Ok(Self::texts(flags.say.clone(), "Each --say is a row.")),
            Some(path) if Album::is_at(path) => {
                ensure!(
                    column.is_none(),
                    "--text names a table's column; {} is no table.",
                    path.display()
                );
                Self::pictures(path)
            }
            Some(path) if column.is_some() || is_table(path) => Self::column(path, column, options),
            Some(path) => Self::lines(path),
        }
    }

    fn texts(texts: Vec<String>, note: &str) -> Self {
        Self { content: Content::Texts(texts), table: None, notes: vec![note.into()] }
    }

    fn lines(path: &Path) -> Result<Self> {
        let text = tables::read_text(path, &Limits::default())?;
        let name = path.display();
        ensure!(!text.contains('\0'), "{name} is not text, a table or a picture. Save it as .txt.");
        ensure!(!text.trim().is_empty(), "{name} holds no text.");
        let lines = text.lines().flat_map(|line| line.split('\r')).map(String::from).collect();
        Ok(Self::texts(lines, "Each line is a row. For one column of a table, give --text."))
    }

    fn column(path: &Path, wanted: Option<&str>, mut options: Options) -> Result<Self> {
        // A header is hard to tell from a first row of text, unless a column is asked for by name.
        if wanted.is_some_and(|name| name.parse::<usize>().is_err()) {
            options.header.get_or_insert(true);
        }
        let table = Table::open(path, &options)?;
        let cells =
            |column| (0..table.rows()).map(|row| table.cell(row, column)).collect::<Vec<_>>();
        let words = (0..table.width()).filter(|&column| table.kind(column) == Kind::Categories);
        let (column, why) = match wanted {
            Some(wanted) => (Some(table.find(wanted)?), ""),
            None => {
                let most = words
                    .max_by_key(|&column| cells(column).iter().map(String::len).sum::<usize>());
                (most, ", which has the most; --text chooses another")
            }
        };
        let column =
            column.ok_or_else(|| anyhow::anyhow!("{} has no column of text.", table.name()))?;
        let mut notes = table.notes().to_vec();
        notes.push(format!("The text is the column \"{}\"{why}.", table.names()[column]));
        Ok(Self { content: Content::Texts(cells(column)), table: Some(table), notes })
    }

    fn pictures(path: &Path) -> Result<Self> {
        let album = Album::open(path)?;
        let mut notes =
            vec!["Each picture is a row, in order of name, sub-folders included.".to_owned()];
        if let [first, ..] = &album.others[..] {
            let (files, first) = (count(album.others.len(), "file"), first.display());
            notes.push(format!("Not pictures, so not rows: {files}, starting with {first}."));
        }
        Ok(Self { content: Content::Pictures(album), table: None, notes })
    }

    /// A row's line in the user's file, from 1.
    pub fn line(&self, row: usize) -> usize {
        self.table.as_ref().map_or(row + 1, |table| table.line(row))
    }

    /// The header of the table of rows, then each row. Its number keeps an empty row in its place.
    pub fn rows(&self) -> impl Iterator<Item = Vec<String>> {
        let (names, rows): (Vec<String>, Box<dyn Iterator<Item = Vec<String>>>) =
            match (&self.table, &self.content) {
                (Some(table), _) => {
                    (table.names().into(), Box::new((0..table.rows()).map(|row| table.cells(row))))
                }
                (None, Content::Texts(texts)) => {
                    (vec!["text".into()], Box::new(texts.iter().map(|text| vec![text.clone()])))
                }
                (None, Content::Pictures(album)) => {
                    let paths = album.pictures.iter().map(|path| path.display().to_string());
                    let rows = paths.zip(album.labels()).map(|(path, label)| vec![path, label]);
                    (vec!["picture".into(), "folder".into()], Box::new(rows))
                }
            };
        let mut number = "row".to_owned();
        while names.iter().any(|name| name.eq_ignore_ascii_case(&number)) {
            number.insert_str(0, "array ");
        }
        let rows = rows.enumerate().map(|(row, cells)| [vec![row.to_string()], cells].concat());
        [[vec![number], names].concat()].into_iter().chain(rows)
    }
}

/// Sentences are full of commas, so only its name can say that a file is a table.
fn is_table(path: &Path) -> bool {
    let name = path.to_string_lossy().to_lowercase();
    let name = name.trim_end_matches(".gz");
    [".csv", ".tsv", ".xlsx", ".arff"].iter().any(|ending| name.ends_with(ending))
}
