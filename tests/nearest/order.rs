//! A k-NN answer is a function of the data: not of the order of rows or columns, nor of the threads
//! or the index.

use crate::folder::Folder;
use prelude::Random;
use serde_json::Value;

/// A header and rows with many ties: few values, gaps, a category and repeats.
fn table(random: &mut Random, rows: usize, amounts: bool) -> Vec<Vec<String>> {
    let mut table = vec![["a", "b", "c", "colour", "y"].map(String::from).to_vec()];
    for _ in 0..rows {
        let mut number = |step: f64| match random.below(25) {
            0 => "NA".into(),
            _ => format!("{:.2}", random.below(5) as f64 * step),
        };
        let mut row = vec![number(0.1), number(0.3), number(70.0)];
        row.push(["red", "green", "blue"][random.below(3)].into());
        let target = random.below(3);
        row.push(if amounts {
            format!("{target}.25")
        } else {
            ["elm", "oak", "yew"][target].into()
        });
        table.push(row);
    }
    table
}

fn csv(table: &[Vec<String>], columns: &[usize]) -> String {
    let line = |row: &Vec<String>| {
        columns.iter().map(|&at| row[at].as_str()).collect::<Vec<_>>().join(",")
    };
    table.iter().map(line).collect::<Vec<_>>().join("|")
}

/// Equal, but for the last digits of a sum.
fn same(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Number(a), Value::Number(b)) => {
            (a.as_f64().unwrap() - b.as_f64().unwrap()).abs() < 1e-9
        }
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same(a, b))
        }
        (Value::Object(a), Value::Object(b)) => {
            a.len() == b.len() && a.iter().all(|(key, a)| same(a, &b[key]))
        }
        _ => a == b,
    }
}

#[test]
fn shuffling_rows_or_columns_or_changing_threads_changes_no_answer() {
    for seed in 0..24 {
        let mut random = Random::new(seed);
        let (rows, amounts) = (12 + random.below(200), seed % 3 == 0);
        let (mut data, new) = (table(&mut random, rows, amounts), table(&mut random, 30, amounts));
        let mut columns = [0, 1, 2, 3, 4];
        let before = Folder::of(&csv(&data, &columns)).with("new.csv", &csv(&new, &columns));
        random.shuffle(&mut data[1..]);
        random.shuffle(&mut columns);
        let after = Folder::of(&csv(&data, &columns));
        random.shuffle(&mut columns);
        let after = after.with("new.csv", &csv(&new, &columns));

        let mut pick = |words: &[&'static str]| words[random.below(words.len())];
        let flags = format!(
            "--target y --metric {} --scale {} --weights {} --ties {}",
            pick(&["euclidean", "manhattan", "chebyshev", "cosine"]),
            pick(&["standard", "range", "none"]),
            pick(&["uniform", "distance"]),
            pick(&["share", "all"]),
        );
        let other = format!(
            "--threads {} --index {}",
            pick(&["2", "3", "7"]),
            pick(&["scan", "kd", "ball"])
        );
        let jobs: [(&str, &[&str]); 3] = [
            ("tune data.csv", &["curve", "best_k", "scalings"]),
            ("evaluate data.csv", &["errors", "mse", "confusion", "chosen_k", "decided_by_tie"]),
            ("predict data.csv new.csv", &["predictions", "k"]),
        ];
        for (job, fields) in jobs {
            let (a, b) = (
                before.json(&format!("{job} {flags} --threads 1")),
                after.json(&format!("{job} {flags} {other}")),
            );
            for &field in fields {
                assert!(
                    same(&a[field], &b[field]),
                    "seed {seed}: {job} {flags} {other}\n{}\n{}",
                    a[field],
                    b[field]
                );
            }
        }
    }
}

#[test]
fn columns_with_the_same_values_do_not_make_folds_follow_row_order() {
    // A full grid, in which every column holds each value equally often.
    let mut random = Random::new(1);
    let row = |at: usize| {
        [at % 4, at / 4 % 4, at / 16, random.below(2)].map(|it| it.to_string()).to_vec()
    };
    let mut grid: Vec<_> = (0..64).map(row).collect();
    grid.insert(0, ["a", "b", "c", "y"].map(String::from).to_vec());
    let score = |grid: &[Vec<String>], columns: &[usize]| {
        Folder::of(&csv(grid, columns)).json("evaluate data.csv --target y -k 3 --folds 4")["confusion"].clone()
    };
    let before = score(&grid, &[0, 1, 2, 3]);
    for _ in 0..4 {
        random.shuffle(&mut grid[1..]);
        assert_eq!(score(&grid, &[2, 3, 0, 1]), before);
    }
}

#[test]
fn what_is_drawn_at_random_follows_the_seed_and_not_the_threads() {
    let folder = Folder::new();
    for line in ["evaluate wine.csv --model all --folds 3", "cluster digits.csv -k 9 --restarts 2"]
    {
        let run = |flags: &str| folder.json(&format!("{line} {flags}"));
        assert_eq!(run("--threads 1"), run("--threads 5"));
        assert_ne!(run("--seed 1")["blocks"], run("--seed 2")["blocks"]);
    }
}
