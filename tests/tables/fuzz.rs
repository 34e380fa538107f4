//! Damaged files give a table or an error, never a panic. `FUZZ_ROUNDS=1000000` runs for longer.

use crate::*;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use tables::{Chunks, Decimal, Limits};

const PIECES: &str = ",¦;¦\t¦ ¦\n¦\r¦\r\n¦\"¦'¦\\¦#¦# ¦%¦{¦}¦?¦.¦-¦e¦(¦)¦$¦:¦é¦€¦\u{a0}¦\u{feff}¦\0¦|¦NA¦inf¦\
                      1e999¦1e-320¦1e150¦-0¦1,234¦1.234¦0¦99999999999999999999¦Total¦sep=;¦---¦```¦@data¦\
                      @attribute a {}¦2024-01-31¦ kg¦<U1¦True¦</row>¦<row>";

fn damage(bytes: &[u8], random: &mut Pcg64) -> Vec<u8> {
    let (mut bytes, pieces) = (bytes.to_vec(), PIECES.split('¦').collect::<Vec<_>>());
    for _ in 0..random.random_range(1..6) {
        let start = random.random_range(0..=bytes.len());
        let end = bytes.len().min(start + random.random_range(0..12));
        let piece = pieces[random.random_range(0..pieces.len())].as_bytes().to_vec();
        let (span, new) = match random.random_range(0..12) {
            0..=4 => (start..start, piece),
            5 | 6 => (start..end, piece),
            7 => (start..end, Vec::new()),
            8 => (start..end, bytes[start..end].repeat(3)),
            9 => (start..end.min(start + 1), vec![random.random()]),
            10 => (start..bytes.len(), Vec::new()),
            _ => (0..start, Vec::new()),
        };
        bytes.splice(span, new);
    }
    bytes
}

/// Does all that can be done with a table.
fn exercise(table: Table, scaling: Scaling) -> Result<()> {
    assert!(table.rows() > 0 && table.width() > 0);
    assert!((0..table.rows()).all(|row| table.cells(row).len() == table.width()));
    assert!((0..table.width()).all(|column| table.summary(column).gaps <= table.rows()));
    let data = Dataset::new(table.clone(), &Choices::default())
        .or_else(|_| Dataset::new(table.clone(), &no_target()))?;
    let recipe = recipe(&data, scaling);
    let saved = serde_json::to_string(&recipe).unwrap();
    assert_eq!(serde_json::from_str::<Recipe>(&saved).unwrap(), recipe);
    let points = recipe.apply_rows(&table, data.rows()).unwrap();
    assert_eq!((points.rows(), points.width()), (data.rows().len(), recipe.width()));
    assert_eq!(recipe.restore(&points.row(0)).len(), data.features().len());
    recipe.notes_on(&table);
    if let Some(target) = data.target() {
        assert_eq!(data.targets_in(&table, None).unwrap().0.len(), target.values.rows());
    }
    let typed: Vec<String> = data.features().iter().map(|&column| table.cell(0, column)).collect();
    recipe.apply_values(&typed).map(drop)
}

#[test]
fn nothing_panics() {
    let seeds: [Vec<u8>; 10] = [
        PENGUINS.as_bytes()[..500].into(),
        "Title;;\nid;price;class\n;€;\n1;1.234,5 €;\"a\nb\"\n2;(3,5);A\n3;?;a\nTotal;1;\n".into(),
        "# x y\n1.5 2 \"a b\"\n3. 4\t\"c\"\n".into(),
        "x\n1\n2\n".into(),
        ",0,1,label\n0,1.5,2,A\n1,2.5,3,B\n2,0,3,B\n".into(),
        "x y class\n(1, 5) a\n(-2.5, 6) b\n(3, 7) a\n".into(),
        arff::TREES.into(),
        npy::npy("'>f4'", true, "(2, 2, 2)", &[64; 32]),
        npy::npy("'<U1'", true, "(2, 2)", b"a\0\0\0b\0\0\0a\0\0\0\0\0\0\0"),
        (xlsx::sheet("x,day,ok,note") + xlsx::EVERY_TYPE).into(),
    ];
    let rounds = std::env::var("FUZZ_ROUNDS").map_or(10_000, |rounds| rounds.parse().unwrap());
    let mut tables_read = 0;
    for round in 0..rounds {
        let mut random = Pcg64::seed_from_u64(round);
        // Workbooks are slow to pack, so they get fewer turns.
        let seed = if round % 50 == 0 { 9 } else { random.random_range(0..9) };
        let damaged = damage(&seeds[seed], &mut random);
        let bytes = match seed {
            9 => xlsx::workbook(&[("S", &String::from_utf8_lossy(&damaged))]),
            _ => damaged.clone(),
        };
        let options = Options {
            header: [Some(true), Some(false)].get(random.random_range(0..8)).copied().flatten(),
            decimal: [Decimal::Point, Decimal::Comma].get(random.random_range(0..8)).copied(),
            separator: [',', ' ', ';'].get(random.random_range(0..12)).copied(),
            limits: Limits { bytes: 1 << 20, ..Limits::default() },
            ..Options::default()
        };
        let scaling = [Scaling::Standard, Scaling::Range, Scaling::None][round as usize % 3];
        let outcome = std::panic::catch_unwind(|| {
            if round % 7 == 0
                && let Ok(chunks) = Chunks::open(on_disk(&bytes).path(), &options)
            {
                chunks.flatten().for_each(|chunk| drop(exercise(chunk, scaling)));
            }
            open(bytes.clone(), &options).map(|table| exercise(table, scaling)).is_ok()
        });
        let shown = || String::from_utf8_lossy(&damaged);
        tables_read += u64::from(
            outcome.unwrap_or_else(|_| panic!("round {round}: {:?} {options:?}", shown())),
        );
    }
    assert!(tables_read > rounds / 10, "only {tables_read} files were whole enough to test much");
}
