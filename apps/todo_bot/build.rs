//! Has the linker pack the table of relocations, which the idle process would otherwise hold whole.

use std::{env, process::Command};

/// The first whose loader reads the packed form.
const GLIBC: [u32; 2] = [2, 36];

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if env::var_os("HOST") == env::var_os("TARGET") && glibc().is_some_and(|found| found >= GLIBC) {
        println!("cargo::rustc-link-arg-bins=-Wl,-z,pack-relative-relocs");
    }
}

fn glibc() -> Option<[u32; 2]> {
    env::var("CARGO_CFG_TARGET_ENV").ok().filter(|libc| libc == "gnu")?;
    let output = Command::new("getconf").arg("GNU_LIBC_VERSION").output().ok()?;
    let version = String::from_utf8(output.stdout).ok()?;
    let mut numbers = version.trim().strip_prefix("glibc ")?.split('.').map(str::parse);
    Some([numbers.next()?.ok()?, numbers.next()?.ok()?])
}
