//! Rows to points and back, worked by hand.

use crate::*;
use serde_json::json;
use tables::Value;

const FRUIT: &str = "mass,class,colour\n1 kg,A,red\nNA,A,green\n3 kg,B,\n8 kg,B,red\n";

fn fruit() -> Dataset {
    data(FRUIT, &target("class")).unwrap()
}

#[test]
fn only_training_rows_are_learnt_from() {
    let data = fruit();
    let recipe = Recipe::fit(&data, &[0, 1, 2], Scaling::Range, Metric::Chebyshev).unwrap();
    assert_eq!(
        recipe.coordinate_names(),
        ["mass", "colour = green", "colour = red", "colour = (gap)"]
    );
    let expected =
        [[0.0, 0.0, 1.0, 0.0], [0.5, 1.0, 0.0, 0.0], [1.0, 0.0, 0.0, 1.0], [3.5, 0.0, 1.0, 0.0]];
    assert_eq!(rows(&recipe.apply(data.table()).unwrap()), expected);
    assert_eq!(
        rows(&recipe.apply_rows(data.table(), &[3, 0]).unwrap()),
        [expected[3], expected[0]]
    );
}

#[test]
fn categories_are_one_apart_and_a_new_one_equally_far() {
    for metric in [Metric::Euclidean, Metric::Manhattan, Metric::Chebyshev] {
        let recipe = Recipe::fit(&fruit(), &[0, 1, 2, 3], Scaling::Standard, metric).unwrap();
        let point = |colour| recipe.apply_values(&["2", colour]).unwrap().row(0).to_vec();
        let apart = |a, b| metric.distance(&point(a), &point(b));
        assert!(
            (apart("red", "green") - 1.0).abs() < 1e-15 && (apart("red", "?") - 1.0).abs() < 1e-15
        );
        assert_eq!(apart("red", " RED "), 0.0);
        assert_eq!(apart("blue", "red"), apart("blue", "green"));
    }
}

#[test]
fn new_rows_go_by_name_or_else_by_position() {
    let recipe = recipe(&fruit(), Scaling::None);
    let expected = recipe.apply_values(&["2.5", "red"]).unwrap();
    for text in
        ["note,Colour,MASS\nhi, Red ,2.5\n", "mass;colour\n2,5;red\n", "2.5,A,red\n", "2.5,red\n"]
    {
        assert_eq!(recipe.apply(&read(text)).unwrap(), expected, "{text}");
    }
    refused(recipe.apply(&read("mas,colour\n1,red\n")), &["no column \"mass\""]);
    refused(recipe.apply(&read("1,2,3,4,5\n")), &["5 columns", "reads 2"]);
    refused(recipe.apply(&read("mass,colour\n1,red\nheavy,red\n")), &["line 3", "heavy"]);
    refused(recipe.apply(&read("mass,colour\n1 lb,red\n")), &["in lb", "in kg"]);
    refused(recipe.apply_values(&["1"]), &["--at", "needs 2", "\"colour\""]);
    refused(recipe.apply_values(&["x", "red"]), &["--at, column \"mass\": \"x\""]);
    noted(&recipe.notes_on(&read("mass,colour\n1,blue\n")), "\"blue\"");
}

#[test]
fn numbers_in_new_rows_can_be_categories() {
    let data = data(
        lines("doors,y", 12, |row| ["2,A", "4,B", "more,B"][row % 3].into()),
        &Choices::default(),
    );
    let recipe = recipe(&data.unwrap(), Scaling::None);
    let points = recipe.apply(&read("doors\n4.0\n")).unwrap();
    assert_eq!(recipe.restore(&points.row(0)), [Value::Category("4".into())]);
}

#[test]
fn points_go_back_to_the_numbers_as_written() {
    let data = data(PENGUINS, &target("species")).unwrap();
    let (recipe, table) = (recipe(&data, Scaling::Standard), data.table());
    for (row, point) in recipe.apply(table).unwrap().iter().enumerate() {
        for (value, &column) in recipe.restore(&point).into_iter().zip(data.features()) {
            match (value, &*table.cell(row, column)) {
                (Value::Number(_) | Value::Gap, "NA") => {}
                (Value::Number(number), cell) => assert_eq!(Ok(number), cell.parse()),
                (value, cell) => assert_eq!(value, Value::Category(cell.into())),
            }
        }
    }
}

#[test]
fn a_value_that_scaling_blows_up_is_named() {
    let data = data("x,y\n1e150,\n1,A\n2,B\n", &Choices::default()).unwrap();
    refused(recipe(&data, Scaling::Standard).apply(data.table()), &["line 2", "1e150", "too far"]);
}

#[test]
fn a_zero_row_has_no_cosine() {
    let data = data("a,b\n1,2\n0,0\n", &no_target()).unwrap();
    let recipe = Recipe::fit(&data, data.rows(), Scaling::None, Metric::Cosine).unwrap();
    refused(recipe.apply(data.table()), &["line 3", "cosine"]);
}

/// Model files hold this shape, so it must never change.
#[test]
fn the_json_is_fixed_and_checked() {
    let saved = json!({
        "scaling": "range", "metric": "euclidean", "header": true, "columns": 3, "target": 1,
        "features": [
            {"name": "mass", "position": 0,
             "coding": {"number": {"fill": 3.0, "centre": 1.0, "spread": 7.0, "unit": "kg"}}},
            {"name": "colour", "position": 2,
             "coding": {"categories": {"names": ["green", "red"], "gap": true}}},
        ],
    });
    let recipe = recipe(&fruit(), Scaling::Range);
    assert_eq!(serde_json::to_value(&recipe).unwrap(), saved);
    assert_eq!(serde_json::from_value::<Recipe>(saved.clone()).unwrap(), recipe);

    let edits = [
        ("/features", json!([])),
        ("/target", json!(0)),
        ("/features/1/position", json!(3)),
        ("/features/1/name", json!("mass")),
        ("/features/0/coding/number/spread", json!(0)),
        ("/features/1/coding/categories/names", json!(["red", "red"])),
    ];
    for (place, value) in edits {
        let mut edited = saved.clone();
        *edited.pointer_mut(place).unwrap() = value;
        assert!(serde_json::from_value::<Recipe>(edited).is_err(), "{place}");
    }
}
