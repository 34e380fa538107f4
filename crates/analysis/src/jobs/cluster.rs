//! k-means on a table.

use crate::error::{Result, refuse};
use crate::figures::MOST_POINTS;
use crate::job::{Job, Prepared};
use crate::plane::{Plane, sample};
use crate::printer::Sink;
use crate::words::{self, MOST_COLUMNS, MOST_ROWS, notes_on, short};
use prelude::{Clusters, Confusion, KMeans, Start, Targets};
use report::number::{count, num, percent, whole};
use report::{COLOURS, Figure, Layer, Mark, Report, row};
use std::io::Write;
use tables::{CsvWriter, Table};

/// Where the centres start.
#[derive(Debug, Clone)]
pub enum Init {
    /// By k-means++, keeping the best of this many starts.
    PlusPlus(Option<usize>),
    /// At rows drawn at random, keeping the best of this many starts.
    Random(Option<usize>),
    /// At the rows of this table, which are in the data's own units.
    Centres(Table),
}

impl Job<'_> {
    /// Finds `k` clusters. If there is a file, it gets each row's cluster.
    pub fn cluster(
        &self,
        k: usize,
        init: &Init,
        max_steps: Option<usize>,
        sink: &mut Sink,
    ) -> Result<Report> {
        let (prepared, usual) = (self.prepare_all()?, KMeans::default());
        let (start, restarts, from) = match init {
            Init::PlusPlus(restarts) => (Start::PlusPlus, *restarts, "k-means++ start"),
            Init::Random(restarts) => (Start::Random, *restarts, "random start"),
            Init::Centres(centres) if centres.rows() != k => {
                refuse!(
                    "-k is {k}, but {} has {}.",
                    centres.name(),
                    count(centres.rows(), "centre")
                )
            }
            Init::Centres(centres) => {
                (Start::Given(prepared.recipe.apply(centres)?), Some(1), "given start")
            }
        };
        let (restarts, max_steps) =
            (restarts.unwrap_or(usual.restarts), max_steps.unwrap_or(usual.max_steps));
        let kmeans = KMeans { k, start, restarts, max_steps, seed: self.settings.seed() };
        let clusters =
            kmeans.fit_watched(&prepared.points, &|done| (self.progress)("clustering", done))?;

        let mut report = self.open("Clustering");
        if let Init::Centres(centres) = init {
            report.notes(notes_on(centres, &prepared.recipe));
        }
        let best = if restarts > 1 { "the best of " } else { "" };
        report
            .text(format!("k-means with k = {k}, from {best}{}.", count(restarts, from)))
            .readout(
                "inertia",
                format!("{} (summed squared distance, after scaling)", num(clusters.inertia)),
            )
            .readout("steps", whole(clusters.steps))
            .field("rows", self.table().rows())
            .field("k", k)
            .field("inertia", clusters.inertia)
            .field("steps", clusters.steps)
            .field("settled", clusters.settled);
        if !clusters.settled {
            report.warning(
                "Rows were still changing cluster when the steps ran out. Raise --max-steps.",
            );
        }
        self.show_centres(&mut report, &prepared, &clusters);
        report.text("k-means finds k clusters whether or not the data has any.");
        if self.draws {
            report.figure(figure(&prepared, &clusters, self.settings.seed())?);
        }
        match &mut sink.file {
            Some(file) if sink.npy => {
                let numbers: Vec<i64> = clusters.cluster_of.iter().map(|&it| it as i64).collect();
                tables::write_npy(file, &numbers, &[numbers.len()])?;
            }
            Some(file) => write_csv(file, self.table(), &clusters)?,
            None => {}
        }
        Ok(report)
    }

    fn show_centres(&self, report: &mut Report, prepared: &Prepared, clusters: &Clusters) {
        let (sizes, names) = (clusters.sizes(), prepared.recipe.names());
        let centres: Vec<_> =
            clusters.centres.iter().map(|it| prepared.recipe.restore(&it)).collect();
        let (shown, commonest) = (names.len().min(MOST_COLUMNS), self.commonest_classes(clusters));
        let mut header = row!["cluster", "rows"];
        header.extend(commonest.as_ref().map(|_| "commonest class".into()));
        header.extend(names[..shown].iter().map(|name| short(name)));
        let line = |cluster: usize| {
            let mut cells = row![cluster, whole(sizes[cluster])];
            cells.extend(commonest.as_ref().map(|classes| classes[cluster].clone()));
            cells.extend(centres[cluster][..shown].iter().map(words::rounded));
            cells
        };
        report
            .heading("Centres, in the columns' own units")
            .table(report::Table::new(header).rows((0..sizes.len().min(MOST_ROWS)).map(line)));
        if shown < names.len() || sizes.len() > MOST_ROWS {
            let all =
                format!("{} and {}", count(sizes.len(), "cluster"), count(names.len(), "column"));
            report.text(format!("This is a part of the table; --json has all {all}."));
        }
        let centres =
            centres.iter().map(|centre| centre.iter().map(words::json).collect()).collect();
        report
            .field("sizes", sizes)
            .fields
            .insert("centres".into(), serde_json::Value::Array(centres));
    }

    /// If the rows have classes, which k-means never saw, the commonest in each cluster.
    fn commonest_classes(&self, clusters: &Clusters) -> Option<Vec<String>> {
        let Targets::Classes(labels) = &self.data.target()?.values else { return None };
        let cluster_of = self.data.rows().iter().map(|&row| clusters.cluster_of[row]);
        let counts: Confusion = cluster_of.zip(labels.ids().iter().copied()).collect();
        let mut tops = vec![(0, 0, 0); clusters.centres.rows()];
        for (cluster, class, rows) in counts.cells() {
            let (top, most, all) = tops[cluster];
            tops[cluster] =
                if rows > most { (class, rows, all + rows) } else { (top, most, all + rows) };
        }
        let cell = |(class, most, all): (usize, usize, usize)| match all {
            0 => String::new(),
            _ => {
                format!("{} ({})", short(&labels.names()[class]), percent(most as f64 / all as f64))
            }
        };
        Some(tops.into_iter().map(cell).collect())
    }
}

fn write_csv(out: impl Write, table: &Table, clusters: &Clusters) -> std::io::Result<()> {
    let mut csv = CsvWriter::like(out, table);
    csv.row(super::with_columns(table, vec!["cluster".into()]))?;
    let mut rows = clusters.cluster_of.iter().enumerate();
    rows.try_for_each(|(row, cluster)| {
        csv.row(table.cells(row).into_iter().chain([cluster.to_string()]))
    })
}

fn figure(prepared: &Prepared, clusters: &Clusters, seed: u64) -> Result<Figure> {
    // With every target alike, the points alone decide which are sampled.
    let alike = Targets::Values(vec![0.0; prepared.points.rows()]);
    let (plane, k) = (Plane::new(prepared, &alike, seed)?, clusters.centres.rows());
    let rows = sample(&prepared.points, &alike, MOST_POINTS, seed)?;
    let layer = |points, clusters: Vec<usize>| -> Result<Layer> {
        let places = plane.flatten(points)?;
        let shown = places
            .iter()
            .zip(&clusters)
            .map(|(place, &cluster)| plane.shown(&place, cluster as f64));
        Ok(Layer::points(shown).classes(clusters.iter().map(|cluster| cluster % COLOURS)))
    };
    // Past the last colour they repeat, and a legend would mislead.
    let names = (0..k).filter(|_| k <= COLOURS).map(|cluster| format!("cluster {cluster}"));
    let (drawn, of_drawn) =
        (prepared.points.select(&rows), rows.iter().map(|&row| clusters.cluster_of[row]));
    Ok(plane
        .figure("clusters", count(k, "cluster"), "cluster")
        .classes(names)
        .layer(layer(&drawn, of_drawn.collect())?.mark(Mark::Small))
        .layer(layer(&clusters.centres, (0..k).collect())?.mark(Mark::Centre).label("centre")))
}
