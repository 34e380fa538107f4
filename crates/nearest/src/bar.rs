//! The progress bar, which appears only on a terminal and only once work has proved long.

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

const PATIENCE: Duration = Duration::from_millis(500);
const LENGTH: u64 = 1000;

/// A clone shows the same bar.
#[derive(Clone)]
pub struct Bar {
    bar: Option<ProgressBar>,
    started: Instant,
}

impl Bar {
    pub fn start() -> Self {
        let bar = io::stderr().is_terminal().then(|| {
            let bar = ProgressBar::hidden().with_style(style(false)).with_message("reading");
            bar.set_length(LENGTH);
            let shown = bar.clone();
            std::thread::spawn(move || {
                std::thread::sleep(PATIENCE);
                if !shown.is_finished() {
                    shown.set_draw_target(ProgressDrawTarget::stderr());
                    shown.enable_steady_tick(Duration::from_millis(120));
                }
            });
            bar
        });
        Self { bar, started: Instant::now() }
    }

    /// Shows what is being done and the share done, which is NaN if the end is not known.
    pub fn show(&self, what: &str, done: f64) {
        let Some(bar) = &self.bar else { return };
        if bar.message() != what {
            bar.set_style(style(!done.is_nan()));
            bar.set_message(what.to_owned());
        }
        bar.set_position((done * LENGTH as f64) as u64);
    }

    pub fn clear(&self) {
        self.bar.iter().for_each(ProgressBar::finish_and_clear);
    }

    /// Says how long the work took, if it was long.
    pub fn finish(&self) {
        let seconds = self.started.elapsed().as_secs_f64();
        if self.bar.is_some() && seconds >= 2.0 {
            let _ = writeln!(io::stderr(), "Took {seconds:.1} s.");
        }
    }

    /// Standard output. If it shares the terminal, the bar makes way for the first line.
    pub fn stdout(&self) -> impl Write + use<> {
        Stdout(io::stdout().is_terminal().then(|| self.clone()))
    }
}

fn style(measured: bool) -> ProgressStyle {
    let template = match measured {
        true => "{spinner} {msg} [{bar:30}] {percent}% {elapsed}",
        false => "{spinner} {msg} {elapsed}",
    };
    ProgressStyle::with_template(template).expect("the template is fixed").progress_chars("=> ")
}

struct Stdout(Option<Bar>);

impl Write for Stdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.take().inspect(Bar::clear);
        io::stdout().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush()
    }
}
