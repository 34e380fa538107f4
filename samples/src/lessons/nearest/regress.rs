//! Predicting a number.

use super::AVERAGED;
use crate::{Result, Run};
use prelude::{Knn, Points, Regressor};
use report::{Figure, Ink, Layer, Mark, Report, Table, number::num, row};

/// The same search, with an average in place of the vote.
pub fn regress(run: &Run, report: &mut Report) -> Result<()> {
    let (k, known) = (run.get(&AVERAGED), [0.0, 1.0, 2.0, 10.0]);
    let (places, query) = (Points::new(known.to_vec(), 1)?, Points::new(vec![0.9], 1)?);
    let model = Knn { k, ..Knn::default() }.fit_values(&places, &known)?;
    let answer = model.regress(&query)?[0];

    let voters = model.explain(&query, known.len())?.remove(0).voters;
    let say = |row| voters.iter().find(|voter| voter.row == row).map_or(0.0, |voter| voter.say);
    let rows = known.iter().enumerate();
    let rows = rows.map(|(row, &x)| row![x, x, num((x - 0.9).abs()), num(say(row))]);
    report
        .heading("Regress")
        .text(format!("To predict a number at x = 0.9, average the values of the nearest {k}."))
        .table(Table::new(["known x", "its value", "distance", "part in the average"]).rows(rows))
        .text(format!("The answer is {}.", num(answer)))
        .field("regressed", answer)
        .claim(
            "The regression averages the first three, and ignores the outlier at 10.",
            answer == (known[0] + known[1] + known[2]) / 3.0 && say(3) == 0.0,
        );
    if run.draws() {
        let xs: Vec<f64> = (-20..=220).map(|step| f64::from(step) / 20.0).collect();
        let curve = model.regress(&Points::new(xs.clone(), 1)?)?;
        report.figure(
            Figure::new("regression", format!("The average of the nearest {k}"), "x", "value")
                .layer(Layer::line(xs.into_iter().zip(curve).map(Into::into)).label("prediction"))
                .layer(Layer::points(known.map(|x| [x, x])).ink(Ink::Strong).label("known"))
                .layer(Layer::points([[0.9, answer]]).mark(Mark::Query).label("query")),
        );
    }
    Ok(())
}
