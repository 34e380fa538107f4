//! The rows behind an answer.

use super::{KnnModel, poll::Poll, vote::Average};
use crate::{Points, Result};

/// A training row that had a say in an answer.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Voter {
    /// The training row, from 0.
    pub row: usize,
    /// Its distance from the query.
    pub distance: f64,
    /// Its part of the vote or the average. The says of all the voters add up to 1.
    pub say: f64,
    /// How much of one of the k places it holds: under 1 if it tied for the last.
    pub place: f64,
}

/// The neighbours of one query.
#[derive(Debug, Clone, PartialEq)]
pub struct Explanation {
    /// The voters, by distance and then by row.
    pub voters: Vec<Voter>,
    /// How many more voters there were than were asked for.
    pub unlisted: usize,
}

impl KnnModel {
    /// The rows that vote on each query. Ties have no cap, so at most `most` are listed for each.
    pub fn explain(&self, queries: &Points, most: usize) -> Result<Vec<Explanation>> {
        let (settings, sites) = (self.settings, &self.sites);
        sites.each_query(queries, settings.k, |blocs| {
            Poll::new(blocs, settings).widen(settings.k, &mut Average::default());
            let weight = |distance| settings.weights.of(distance, blocs[0].distance);
            let total: f64 = blocs.iter().map(|bloc| bloc.places * weight(bloc.distance)).sum();

            let (mut voters, mut all) = (Vec::new(), 0);
            // The blocs at one site are equally far away, so their rows have equal places.
            for site in blocs.chunk_by(|a, b| a.site == b.site).filter(|site| site[0].places > 0.0)
            {
                let (distance, place) = (site[0].distance, site[0].places / site[0].rows as f64);
                let say = place * weight(distance) / total;
                let rows = sites.rows_at(site[0].site);
                voters.extend(rows.iter().take(most).map(|&row| Voter {
                    row,
                    distance,
                    say,
                    place,
                }));
                all += rows.len();
            }
            voters.sort_by(|a, b| a.distance.total_cmp(&b.distance).then(a.row.cmp(&b.row)));
            voters.truncate(most);
            Explanation { unlisted: all - voters.len(), voters }
        })
    }
}
