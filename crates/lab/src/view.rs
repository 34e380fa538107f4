//! A report in the pieces that the page arranges. Every piece is already drawn or written.

use std::sync::Arc;

use report::{Block, Figure, html};
use samples::{Outcome, Stepped};
use serde::Serialize;

use crate::panels::Panel;

/// What the page shows of one run. The readout, warnings and claims are HTML.
#[derive(Serialize)]
pub struct View {
    command: String,
    step: Option<Stepped>,
    used: Vec<&'static str>,
    readout: String,
    /// The figures that stand beside the dials.
    figures: Vec<Panel>,
    warnings: String,
    claims: String,
    /// The rest of the report, in its order.
    body: Vec<Passage>,
}

/// Some HTML, and the figures that follow it.
#[derive(Serialize)]
struct Passage {
    html: String,
    figures: Vec<Panel>,
}

impl View {
    /// `draw` makes a figure's panel, small or not.
    pub fn new(
        outcome: Outcome,
        command: String,
        draw: impl Fn(&Arc<Figure>, bool) -> Panel,
    ) -> Self {
        let Outcome { report, step, used } = outcome;
        let (mut readout, mut figures, mut warnings, mut body) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        let mut staging = true;
        for block in &report.blocks {
            // The stage takes two figures, and any more that come before the next heading.
            staging &= !(figures.len() >= 2 && is_heading(block));
            match block {
                Block::Figure(figure) if staging => figures.push(figure),
                Block::Readout(_) if readout.is_empty() => readout.push(block.clone()),
                Block::Warning(_) => warnings.push(block.clone()),
                _ => {
                    // A heading whose section has moved to the stage heads nothing.
                    body.pop_if(|last| is_heading(last) && is_heading(block));
                    body.push(block.clone());
                }
            }
        }
        body.pop_if(|last| is_heading(last));

        let passage = |blocks: &[Block]| {
            let (words, figures) =
                blocks.split_at(blocks.partition_point(|block| figure(block).is_none()));
            let figures = figures.iter().filter_map(figure).map(|figure| draw(figure, true));
            Passage { html: html::blocks(words), figures: figures.collect() }
        };
        // The first figure leads, unless it has a twin to be compared with, or the others would tower over it.
        let twins =
            matches!(figures[..], [a, b, ..] if a.equal && b.equal && (&a.x, &a.y) == (&b.x, &b.y));
        let peers = twins || figures.len() > 3 || (figures.len() == 3 && !figures[0].equal);
        if figures.len() > 3 {
            figures.sort_by_key(|figure| !figure.equal);
        }
        Self {
            command,
            step,
            used,
            readout: html::blocks(&readout),
            figures: figures
                .iter()
                .enumerate()
                .map(|(i, figure)| draw(figure, i > 0 || peers))
                .collect(),
            warnings: html::blocks(&warnings),
            claims: html::claims(&report),
            body: body
                .chunk_by(|a, b| figure(a).is_none() || figure(b).is_some())
                .map(passage)
                .collect(),
        }
    }
}

fn is_heading(block: &Block) -> bool {
    matches!(block, Block::Heading(_))
}

fn figure(block: &Block) -> Option<&Arc<Figure>> {
    match block {
        Block::Figure(figure) => Some(figure),
        _ => None,
    }
}
