//! Tests of the lab's server, which drive the real program and need no browser.

mod guards;
mod lessons;
mod server;
mod uploads;
