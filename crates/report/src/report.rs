//! The report itself, and the calls that build one.

use std::sync::Arc;

use serde::Serialize;
use serde_json::{Map, Value};

use crate::number::count;
use crate::{Figure, Table};

/// Everything that a lesson or a job has to say.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Report {
    /// The first line.
    pub title: String,
    /// The body, in reading order.
    pub blocks: Vec<Block>,
    /// What the run was meant to show, each checked against it.
    pub claims: Vec<Claim>,
    /// The number of seeds behind each [`Claim::held`], if the run was repeated.
    pub seeds: Option<usize>,
    /// What the run does not show.
    pub does_not_show: Vec<String>,
    /// The command to run next.
    pub next: Option<String>,
    /// Values for programs, which appear at the top level of the JSON.
    pub fields: Map<String, Value>,
}

/// One piece of a report's body.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Block {
    /// Opens a section.
    Heading(String),
    /// A paragraph, wrapped to fit.
    Text(String),
    /// Something that was assumed. Notes that follow each other form one list.
    Note(String),
    /// Something that the reader must not miss.
    Warning(String),
    /// Headline values by name. The lab shows them large, above the figures.
    Readout(Vec<(String, String)>),
    /// Rows and columns.
    Table(Table),
    /// A picture. It is shared, so that a cached one is neither copied nor drawn again.
    Figure(Arc<Figure>),
}

/// A statement, and whether the run bore it out.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Claim {
    /// The statement.
    pub text: String,
    /// Whether it is true of this run.
    pub holds: bool,
    /// On how many of [`Report::seeds`] it was true.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub held: Option<usize>,
}

impl Claim {
    /// The statement, with how often it held if the run was repeated.
    pub(crate) fn with_census(&self, seeds: Option<usize>) -> String {
        match self.held.zip(seeds) {
            Some((held, seeds)) => {
                format!("{} (held on {held} of {})", self.text, count(seeds, "seed"))
            }
            None => self.text.clone(),
        }
    }
}

impl Report {
    /// An empty report.
    pub fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), ..Self::default() }
    }

    /// Opens a section.
    pub fn heading(&mut self, text: impl Into<String>) -> &mut Self {
        self.push(Block::Heading(text.into()))
    }

    /// Adds a paragraph.
    pub fn text(&mut self, text: impl Into<String>) -> &mut Self {
        self.push(Block::Text(text.into()))
    }

    /// Says what was assumed.
    pub fn note(&mut self, text: impl Into<String>) -> &mut Self {
        self.push(Block::Note(text.into()))
    }

    /// Points out something that the reader must not miss.
    pub fn warning(&mut self, text: impl Into<String>) -> &mut Self {
        self.push(Block::Warning(text.into()))
    }

    /// Adds notes: several, or an `Option` of one.
    pub fn notes(&mut self, texts: impl IntoIterator<Item: Into<String>>) -> &mut Self {
        texts.into_iter().fold(self, Self::note)
    }

    /// Adds warnings: several, or an `Option` of one.
    pub fn warnings(&mut self, texts: impl IntoIterator<Item: Into<String>>) -> &mut Self {
        texts.into_iter().fold(self, Self::warning)
    }

    /// Adds a headline value. Those that follow each other are shown together.
    pub fn readout(&mut self, name: impl Into<String>, value: impl ToString) -> &mut Self {
        let pair = (name.into(), value.to_string());
        match self.blocks.last_mut() {
            Some(Block::Readout(pairs)) => pairs.push(pair),
            _ => self.blocks.push(Block::Readout(vec![pair])),
        }
        self
    }

    /// Adds a table.
    pub fn table(&mut self, table: Table) -> &mut Self {
        self.push(Block::Table(table))
    }

    /// Adds a figure, given as a `Figure` or an `Arc<Figure>`.
    pub fn figure(&mut self, figure: impl Into<Arc<Figure>>) -> &mut Self {
        self.push(Block::Figure(figure.into()))
    }

    /// Makes a claim, and records whether this run bore it out.
    pub fn claim(&mut self, text: impl Into<String>, holds: bool) -> &mut Self {
        self.claims.push(Claim { text: text.into(), holds, held: None });
        self
    }

    /// Says what the run does not show.
    pub fn does_not_show(&mut self, text: impl Into<String>) -> &mut Self {
        self.does_not_show.push(text.into());
        self
    }

    /// Names the command to run next.
    pub fn next(&mut self, command: impl Into<String>) -> &mut Self {
        self.next = Some(command.into());
        self
    }

    /// Sets a top-level field of the JSON. A value that JSON cannot hold, such as NaN, is `null`.
    pub fn field(&mut self, name: impl Into<String>, value: impl Serialize) -> &mut Self {
        self.fields.insert(name.into(), serde_json::to_value(value).unwrap_or_default());
        self
    }

    /// Adds all of another report but its title and next command.
    pub fn append(&mut self, other: Report) -> &mut Self {
        self.blocks.extend(other.blocks);
        self.claims.extend(other.claims);
        self.does_not_show.extend(other.does_not_show);
        self.fields.extend(other.fields);
        self
    }

    /// The figures, in reading order.
    pub fn figures(&self) -> impl Iterator<Item = &Arc<Figure>> {
        self.blocks.iter().filter_map(|block| match block {
            Block::Figure(figure) => Some(figure),
            _ => None,
        })
    }

    fn push(&mut self, block: Block) -> &mut Self {
        self.blocks.push(block);
        self
    }
}
