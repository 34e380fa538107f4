//! Progress bars, on standard error. They are drawn only on a terminal, and vanish when dropped.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// Counts texts, pictures or tokens.
pub fn counting(what: &'static str, total: usize) -> ProgressBar {
    bar("{msg} {wide_bar} {human_pos}/{human_len}, {eta} left", total as u64).with_message(what)
}

/// Counts the bytes of a download.
pub fn bytes(total: u64) -> ProgressBar {
    bar("{wide_bar} {decimal_bytes}/{decimal_total_bytes}, {eta} left", total)
}

fn bar(template: &str, total: u64) -> ProgressBar {
    let style = ProgressStyle::with_template(template).expect("the templates above are valid");
    ProgressBar::new(total).with_style(style).with_finish(ProgressFinish::AndClear)
}
