//! The k nearest rows to each query, written out as they are found.

use crate::error::{Result, refuse};
use crate::figures::{MOST_COUNTED, histogram};
use crate::job::Job;
use crate::printer::{PAGE, Sink};
use crate::words::{MOST_COLUMNS, add_recall, name, notes_on, short};
use prelude::search::{Ask, Index, Keep, Neighbour};
use report::number::{count, cut, num, whole};
use report::{Block, Report, row};
use tables::{CsvWriter, Table};

/// What to find the neighbours of.
pub enum Queries {
    /// Each row, among the others.
    EachRow,
    /// The rows of another table.
    Table(Table),
    /// One row, with a value for each feature.
    Typed(Vec<String>),
}

impl Job<'_> {
    /// Finds the `k` rows nearest to each query.
    /// As text, each neighbour is shown with its row of `shown`, or else of the table itself.
    pub fn search(
        &self,
        queries: Queries,
        k: usize,
        shown: Option<&Table>,
        sink: &mut Sink,
    ) -> Result<Report> {
        let (table, metric) = (self.table(), self.settings.metric());
        let prepared = self.prepare_all()?;
        let queries = match queries {
            Queries::EachRow => None,
            Queries::Table(queries) => Some(queries),
            Queries::Typed(values) => Some(prepared.recipe.table_of(&values)?),
        };
        let queries = queries.as_ref();
        let choices = table.rows() - usize::from(queries.is_none());
        if k > choices {
            let other = if queries.is_none() { "other row" } else { "row" };
            refuse!(
                "-k is {k}, but {} has only {} to choose from.",
                table.name(),
                count(choices, other)
            );
        }
        if let Some(shown) = shown.filter(|shown| shown.rows() != table.rows()) {
            let (found, wanted) = (count(shown.rows(), "row"), whole(table.rows()));
            refuse!(
                "{} has {found}, but --show needs one for each of the {wanted} searched.",
                shown.name()
            );
        }
        let points = queries.map(|queries| prepared.recipe.apply(queries)).transpose()?;
        let asked = queries.unwrap_or(table).rows();

        let mut report = self.open("Searching");
        if let Some(queries) = queries {
            report.notes(notes_on(queries, &prepared.recipe));
        }
        let each = match (queries, asked) {
            (None, _) => "each row, among the others".into(),
            (_, 1) => "the query".into(),
            _ => format!("each of {}", count(asked, "query")),
        };
        report.field("rows", table.rows()).field("queries", asked).field("k", k).text(format!(
            "The {} to {each}, by {} distance. Rows and queries count from 0.",
            count(k, "nearest row"),
            name(&metric)
        ));

        (self.progress)("searching", 0.0);
        let index = Index::new(prepared.points, metric, self.settings.index.unwrap_or_default())?;
        let (mut first, mut farthest) = (0, Vec::new());
        for batch in index.batches(Ask { queries: points.as_ref(), k, keep: Keep::K })? {
            let lists: Vec<(usize, &[Neighbour])> = (first..).zip(batch.iter()).collect();
            let listing = Listing { table, shown: shown.unwrap_or(table), shape: [asked, k] };
            for page in lists.chunks(PAGE.div_ceil(k)) {
                listing.send(page, sink, &mut report)?;
                if sink.is_closed() {
                    return Ok(report);
                }
            }
            if self.draws && first < MOST_COUNTED {
                farthest.extend(
                    batch.iter().take(MOST_COUNTED - first).map(|list| list[k - 1].distance),
                );
            }
            first += batch.queries();
            (self.progress)("searching", first as f64 / asked as f64);
        }
        add_recall(&mut report, index.recall());
        if self.draws {
            report.figure(histogram(
                "distances",
                &format!("the distance to neighbour {k}"),
                &farthest,
                asked,
            ));
        }
        Ok(report)
    }
}

struct Listing<'a> {
    table: &'a Table,
    shown: &'a Table,
    /// The queries, and the neighbours of each.
    shape: [usize; 2],
}

impl Listing<'_> {
    /// Sends out some queries, each given by its number and its neighbours.
    fn send(
        &self,
        page: &[(usize, &[Neighbour])],
        sink: &mut Sink,
        report: &mut Report,
    ) -> Result<()> {
        let found = || {
            page.iter()
                .flat_map(|&(query, list)| (1..).zip(list).map(move |(rank, it)| (query, rank, it)))
        };
        let first = page[0].0 == 0;
        match &mut sink.file {
            Some(file) if sink.npy => {
                if first {
                    tables::write_npy_header::<i64>(&mut *file, &self.shape)?;
                }
                let mut rows = Vec::with_capacity(page.len() * self.shape[1]);
                page.iter().for_each(|(_, list)| rows.extend(list.iter().map(|it| it.row as i64)));
                tables::write_npy_values(file, &rows)?;
            }
            Some(file) => {
                let mut csv = CsvWriter::new(file);
                if first {
                    csv.row(["query", "rank", "row", "distance"])?;
                }
                for (query, rank, it) in found() {
                    csv.row(row![query, rank, it.row, csv.number(it.distance)])?;
                }
            }
            None if sink.printer.json => {
                page.iter().try_for_each(|(_, list)| sink.printer.item("neighbours", list))?;
            }
            None => sink.printer.page(report, vec![Block::Table(self.text(found()))])?,
        }
        Ok(())
    }

    fn text<'a>(
        &self,
        found: impl Iterator<Item = (usize, usize, &'a Neighbour)>,
    ) -> report::Table {
        let Self { table, shown, .. } = self;
        let columns = if shown.is_array() { 0 } else { shown.width().min(MOST_COLUMNS) };
        let mut header = row!["query", "rank", "row", "distance"];
        header.extend((!table.is_array()).then(|| "line".into()));
        header.extend(shown.names()[..columns].iter().map(|name| short(name)));
        // A sentence by itself can be given room that ten columns cannot.
        let fitted = |cell: &String| cut(cell, (90 / columns.max(1)).max(30));
        let line = |(query, rank, it): (usize, usize, &Neighbour)| {
            let mut cells = row![query, rank, it.row, num(it.distance)];
            cells.extend((!table.is_array()).then(|| table.line(it.row).to_string()));
            if columns > 0 {
                cells.extend(shown.cells(it.row)[..columns].iter().map(fitted));
            }
            cells
        };
        report::Table::new(header).rows(found.map(line))
    }
}
