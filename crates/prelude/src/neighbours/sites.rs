//! The remembered rows, grouped by where they are.
//!
//! A site is a distinct point. Only sites are searched, and the rows at one vote in blocs, so a
//! heap of a million equal rows costs a query no more than a single row does.

use super::poll::Bloc;
use crate::{Method, Metric, Points, Result, Targets};
use crate::{folds::by_site_and_target, labels::Target, sum::sum};
use search::{Ask, Copies, Index, Keep, Neighbour, Threads};

#[derive(Debug)]
pub(super) struct Sites {
    /// Searches one point for each site.
    pub index: Index,
    pub targets: Targets,
    copies: Copies,
    /// Every row, by site and then by target.
    rows: Vec<usize>,
    /// Each bloc's target and number of rows, by site.
    blocs: Vec<(Target, usize)>,
    /// Where each site starts in `rows` and in `blocs`, and where the last ends.
    starts: Vec<(usize, usize)>,
}

impl Sites {
    pub fn new(points: &Points, targets: Targets, metric: Metric, method: Method) -> Result<Self> {
        targets.check(points)?;
        // Made over all the rows first, so that an error names a row and not a site.
        let mut index = Index::new(points.clone(), metric, method)?;
        let copies = Copies::find(points);
        if copies.first_rows().len() < points.rows() {
            index = Index::new(points.select(copies.first_rows()), metric, method)?;
        }

        let rows = by_site_and_target(&copies, &targets);
        let (mut blocs, mut starts) = (Vec::new(), vec![(0, 0)]);
        for site in rows.chunk_by(|&a, &b| copies.group_of()[a] == copies.group_of()[b]) {
            for bloc in site.chunk_by(|&a, &b| targets.of(a).class == targets.of(b).class) {
                let value = sum(bloc.iter().map(|&row| targets.of(row).value)) / bloc.len() as f64;
                blocs.push((Target { value, ..targets.of(bloc[0]) }, bloc.len()));
            }
            starts.push((starts[starts.len() - 1].0 + site.len(), blocs.len()));
        }
        Ok(Self { index, targets, copies, rows, blocs, starts })
    }

    pub fn count(&self) -> usize {
        self.index.points().rows()
    }

    /// The rows as they were given.
    pub fn points(&self) -> Points {
        let distinct = self.index.points();
        if self.count() == self.rows.len() {
            return distinct.clone();
        }
        distinct.select(self.copies.group_of())
    }

    pub fn row(&self, row: usize) -> std::borrow::Cow<'_, [f64]> {
        self.index.points().row(self.copies.group_of()[row])
    }

    /// The rows at a site, in the order of their targets.
    pub fn rows_at(&self, site: usize) -> &[usize] {
        &self.rows[self.starts[site].0..self.starts[site + 1].0]
    }

    /// The blocs at the sites that a search found.
    pub fn blocs(&self, found: &[Neighbour]) -> impl Iterator<Item = Bloc> {
        found.iter().flat_map(|&site| self.blocs_at(site))
    }

    /// The blocs at one site.
    pub fn blocs_at(&self, found: Neighbour) -> impl Iterator<Item = Bloc> {
        let Neighbour { row: site, distance } = found;
        let blocs = &self.blocs[self.starts[site].1..self.starts[site + 1].1];
        blocs.iter().map(move |&(target, rows)| Bloc { site, rows, target, distance, places: 0.0 })
    }

    /// Searches far enough to find `k` rows and all that tie with the last. Every site has a row,
    /// so `k` sites are enough.
    pub fn search<'a>(
        &'a self,
        queries: Option<&'a Points>,
        k: usize,
    ) -> Result<search::Batches<'a>> {
        let k = k.min(self.count() - usize::from(queries.is_none()));
        Ok(self.index.batches(Ask { queries, k, keep: Keep::Ties })?)
    }

    /// Calls `answer` with each query's nearest blocs.
    pub fn each_query<T: Send>(
        &self,
        queries: &Points,
        k: usize,
        answer: impl Fn(&mut [Bloc]) -> T + Sync,
    ) -> Result<Vec<T>> {
        let mut answers = Vec::with_capacity(queries.rows());
        for batch in self.search(Some(queries), k)? {
            let threads = Threads::for_work(batch.queries() * (100 + 20 * k));
            answers.extend(threads.map(0..batch.queries(), |query| {
                let mut blocs = Vec::with_capacity(batch.of(query).len());
                self.blocs(batch.of(query)).for_each(|bloc| blocs.push(bloc));
                answer(&mut blocs)
            }));
        }
        Ok(answers)
    }
}
