//! The `npcraft` program. All of it is in the library, which the browser uses too.

fn main() -> std::process::ExitCode {
    npcraft::run(std::env::args_os())
}
