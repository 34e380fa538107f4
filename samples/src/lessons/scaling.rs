//! Scaling: a distance adds up columns, so whichever has the biggest numbers decides.

mod trial;

use super::common::{METRIC, SCALE, plane, scatter, shaded, star};
use crate::{Lesson, Level, Result, Run, Setting, Takes, settings::*, text};

use prelude::{Points, Random, Scaling};
use report::number::{count, num, percent, whole};
use report::{Axis, Figure, Grid, Layer, Report, Table, row};
use trial::{Recording, Trial, people, trial};

/// Each unit, and how many of it make a centimetre.
const UNIT: Setting<Choice<f64>> =
    Setting::choice("unit", "m", &[("m", 0.01), ("cm", 1.0), ("mm", 10.0)], "The unit of height");
const SCALING: Setting<Choice<Scaling>> = SCALE.with_default("none");
const GARBAGE: Setting<Whole> =
    Setting::whole("garbage", "0", 0..=100, "Columns of random numbers to add");
const QUERY: Setting<Place> =
    Setting::point("query", "188,62", 30.0..=220.0, "The customer: height in cm, weight in kg");
const K: usize = 5;
const PEOPLE: usize = 100;
const TEST_PEOPLE: usize = 1000;

/// The lesson.
pub static LESSON: Lesson = Lesson {
    name: "Scaling",
    level: Level::Novice,
    summary: "The unit of a column can choose the neighbours",
    takes: Takes::Nothing,
    settings: &[&UNIT, &SCALING, &METRIC, &GARBAGE, &QUERY],
    run,
    not_shown: &[
        "That every column deserves an equal say. Standardising only takes the unit's away.",
    ],
    text: text!("scaling", "trial"),
};

/// Each unit, as written and then standardised.
fn units(run: &Run) -> Result<[Vec<Trial>; 2]> {
    let each_unit = |scaling| -> Result<Vec<Trial>> {
        let recordings =
            UNIT.options().iter().map(|&(_, unit)| Recording { unit, scaling, garbage: 0 });
        recordings.map(|recording| trial(run, recording, None)).collect()
    };
    Ok([each_unit(Scaling::None)?, each_unit(Scaling::Standard)?])
}

const GARBAGE_TRIED: [usize; 4] = [0, 3, 10, 50];

fn with_garbage(run: &Run) -> Result<Vec<Trial>> {
    let recording = |garbage| Recording { unit: 1.0, scaling: Scaling::Standard, garbage };
    GARBAGE_TRIED.iter().map(|&garbage| trial(run, recording(garbage), None)).collect()
}

fn run(run: &Run) -> Result<Report> {
    let [height, weight] = run.get(&QUERY);
    let (units, garbage) = (run.cached(units)?, run.cached(with_garbage)?);
    let [raw, standard] = &*units;

    let mut report = Report::new("Scaling: the unit chooses the neighbours");
    report.text(format!(
        "We know the height, weight and shirt size of {PEOPLE} made-up people. A customer is {} cm \
         and {} kg. Which size do the {K} nearest people wear? Weight stays in kg; only the unit of \
         height changes. The error is on {} new people.", num(height), num(weight), whole(TEST_PEOPLE)
    ));
    for (heading, trials) in [("As written down", raw), ("Standardised", standard)] {
        let mut table = Table::new([
            "unit",
            "height's part",
            "weight's part",
            "nearest people",
            "answer",
            "error",
        ]);
        for ((unit, _), t) in UNIT.options().iter().zip(trials) {
            let nearest: Vec<_> = t.neighbours.iter().map(|row| format!("#{}", row + 1)).collect();
            let [height, weight, _] = t.shares.map(percent);
            table.push(row![unit, height, weight, nearest.join(" "), t.answer, percent(t.error)]);
        }
        report.heading(heading).table(table);
    }
    let rows = GARBAGE_TRIED.iter().zip(garbage.iter());
    let rows = rows.map(|(columns, t)| {
        row![columns, percent(t.shares[2]), percent(t.error), percent(t.sure_and_wrong)]
    });
    report.heading("Standardised, with columns of random numbers added").table(
        Table::new(["garbage columns", "their part", "error", "wrong, by 4 or 5 votes"]).rows(rows),
    );
    if run.draws() {
        your_choice(run, &mut report)?;
    }

    let (metres, millimetres, clean, worst) = (&raw[0], &raw[2], &garbage[0], &garbage[3]);
    report
        .claim("Unscaled, weight is over 90% of the distance in metres, and height over 85% in millimetres.", metres.shares[1] > 0.9 && millimetres.shares[0] > 0.85)
        .claim("The unit alone changes the customer's neighbours.", metres.neighbours != millimetres.neighbours)
        .claim("It changes the answer too.", metres.answer != millimetres.answer)
        .claim("Standardised, every unit gives the same neighbours and the same error.", standard.iter().all(|t| t.neighbours == standard[0].neighbours && t.error == standard[0].error))
        .claim("Fifty garbage columns at least double the error, and add confident, wrong votes.", worst.error >= 2.0 * clean.error && worst.sure_and_wrong > clean.sure_and_wrong)
        .field("unscaled", raw)
        .field("standardised", standard)
        .field("garbage", &*garbage);
    Ok(report)
}

/// The map and the numbers for the unit, scaling and garbage that the settings ask for.
fn your_choice(run: &Run, report: &mut Report) -> Result<()> {
    let recording =
        Recording { unit: run.get(&UNIT), scaling: run.get(&SCALING), garbage: run.get(&GARBAGE) };
    let grid = Grid::new([140.0, 205.0], [42.0, 107.0], 80);
    let chosen = trial(run, recording, Some(grid))?;
    let (known, labels) = people(PEOPLE, &mut Random::new(run.seed()));
    let (points, customer) = (Points::from_rows(&known)?, run.get(&QUERY));
    let scaled = match recording.scaling {
        Scaling::None => "as written",
        Scaling::Standard => "standardised",
        Scaling::Range => "scaled by range",
    };
    let unit = UNIT.name_of(recording.unit);
    let mut title = format!("Height in {unit}, {scaled}");
    if recording.garbage > 0 {
        title += &format!(", with {}", count(recording.garbage, "garbage column"));
    }

    let lines = chosen.neighbours.iter().map(|&row| [customer, plane(&points)[row]]);
    // The map keeps its shape in every unit, so that only the numbers and the answers change.
    let height = Axis { times: Some(recording.unit), ..Axis::new(format!("height ({unit})")) };
    let columns = Axis::named("column", ["height", "weight", "garbage"]);
    report
        .heading("The map that the settings ask for")
        .readout("answer", &chosen.answer)
        .readout("error", percent(chosen.error))
        .readout("height's part", percent(chosen.shares[0]))
        .figure(
            Figure::new("map", title, height, "weight (kg)")
                .equal()
                .classes(labels.names())
                .layer(shaded(grid, &chosen.map, 2))
                .layer(Layer::segments(lines))
                .layer(scatter(&points, &labels))
                .layer(star(customer, &QUERY).label("customer"))
                .in_terminal(),
        )
        .figure(
            Figure::new(
                "parts",
                "Where the distance comes from",
                columns,
                Axis::percent("part").range(0.0, 1.0),
            )
            .layer(Layer::bars((0..3).map(|column| [column as f64, chosen.shares[column]]))),
        )
        .field("chosen", &chosen);
    Ok(())
}
