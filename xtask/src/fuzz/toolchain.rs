//! The compilers and cargo plugins that these chores need.

use anyhow::{Context, Result, ensure};
use xshell::{Shell, cmd};

use crate::tools;

pub fn succeeds(command: xshell::Cmd<'_>) -> bool {
    command
        .quiet()
        .ignore_stdout()
        .ignore_stderr()
        .run()
        .is_ok()
}

pub fn has_nightly(sh: &Shell) -> bool {
    succeeds(cmd!(sh, "rustup run nightly rustc --version"))
}

pub fn require_nightly(sh: &Shell) -> Result<()> {
    ensure!(
        has_nightly(sh),
        "AddressSanitizer needs nightly Rust: run `rustup toolchain install nightly`"
    );
    Ok(())
}

pub fn host(sh: &Shell) -> Result<String> {
    Ok(cmd!(sh, "rustc --print host-tuple").read()?)
}

/// Makes `cargo NAME` work in `sh`. If the user lacks it, `version` is installed under target/.
pub fn plugin(sh: &Shell, name: &str, version: &str) -> Result<()> {
    let root = tools::root().join("target/tools");
    let path = sh.var_os("PATH").unwrap_or_default();
    let path = std::env::split_paths(&path).chain([root.join("bin")]);
    sh.set_var("PATH", std::env::join_paths(path)?);
    if !succeeds(cmd!(sh, "cargo {name} --version")) {
        cmd!(
            sh,
            "cargo install --quiet --locked --debug --root {root} cargo-{name}@{version}"
        )
        .run()
        .with_context(|| format!("cargo-{name} is needed: run `cargo install cargo-{name}`"))?;
    }
    Ok(())
}
