//! The lab: a local server, and one page that shows any lesson. The lessons compute; it only shows.

mod guard;
mod page;
mod panels;
mod reading;
mod refusal;
mod routes;
mod uploads;
mod view;
mod workers;

use std::net::{Ipv4Addr, TcpListener};
use std::process::ExitCode;

use clap::Parser;

/// Tried first, so that links to experiments keep working from one day to the next.
const USUAL_PORT: u16 = 7878;

/// Serves every lesson with dials, to this machine alone, and opens the course in a browser.
#[derive(Parser)]
#[command(version)]
struct Flags {
    /// The port to listen on; 0 takes any that is free [default: 7878, or any if that is taken]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Do not open a browser
    #[arg(long)]
    no_open: bool,
}

fn main() -> ExitCode {
    match serve(Flags::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn serve(flags: Flags) -> Result<(), Box<dyn std::error::Error>> {
    let listen = |port: u16| {
        TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(|cause| {
            format!("cannot listen on port {port}: {cause}. Choose another with --port")
        })
    };
    let listener = match flags.port {
        Some(port) => listen(port)?,
        None => listen(USUAL_PORT).or_else(|_| listen(0))?,
    };
    listener.set_nonblocking(true)?;

    let address = format!("http://{}/", listener.local_addr()?);
    report::output::print(&format!("The lab is at {address}\nPress Ctrl+C to stop it.\n"))?;
    if !flags.no_open && open::that_detached(&address).is_err() {
        eprintln!("No browser could be started: open that address in one.");
    }

    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    Ok(runtime.block_on(async {
        use axum::serve::ListenerExt;
        // A reply must not wait for the last one's acknowledgement, which can take 40 ms.
        let listener = tokio::net::TcpListener::from_std(listener)?
            .tap_io(|stream| _ = stream.set_nodelay(true));
        axum::serve(listener, routes::router()).await
    })?)
}
