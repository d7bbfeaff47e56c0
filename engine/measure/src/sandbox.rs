//! Providers run only in a network namespace that has nothing but loopback.

use std::os::unix::process::CommandExt;
use std::process::Command;

use anyhow::{Context, Result, ensure};

const ENTERED: &str = "PLANSCOPE_IN_SANDBOX";

pub(crate) const NEEDS: &str =
    "the sandbox needs the programs unshare and ip, and leave to make user namespaces";

/// Replaces this process with the same command in a new namespace, unless that has been done.
pub fn enter() -> Result<()> {
    if is_entered() {
        return ensure_isolated();
    }
    Err(this_program(&[])?.args(std::env::args_os().skip(1)).exec()).context(NEEDS)
}

/// This program as the first process of a sandbox, so that no provider outlives it.
pub(crate) fn child() -> Result<Command> {
    this_program(&["--pid", "--fork"])
}

fn this_program(namespaces: &[&str]) -> Result<Command> {
    let mut command = Command::new("unshare");
    command.args(["--map-root-user", "--net"]).args(namespaces).env(ENTERED, "1");
    command.args(["sh", "-c", r#"PATH=$PATH:/usr/sbin:/sbin ip link set lo up && exec "$@""#, "sh"]);
    command.arg(std::env::current_exe()?);
    Ok(command)
}

pub(crate) fn is_entered() -> bool {
    std::env::var_os(ENTERED).is_some()
}

pub(crate) fn ensure_isolated() -> Result<()> {
    let routes = std::fs::read_to_string("/proc/net/route")?;
    let routes_v6 = std::fs::read_to_string("/proc/net/ipv6_route").unwrap_or_default();
    let isolated = is_entered() && only_loopback(&routes, &routes_v6);
    ensure!(isolated, "refusing to start a provider where it could reach a network");
    Ok(())
}

/// Whether both routing tables use only loopback. The IPv4 table has a heading line and the interface in its
/// first column. The IPv6 table has the interface in its last.
fn only_loopback(routes: &str, routes_v6: &str) -> bool {
    let interfaces = routes.lines().skip(1).filter_map(|line| line.split_whitespace().next());
    let interfaces_v6 = routes_v6.lines().filter_map(|line| line.split_whitespace().last());
    interfaces.chain(interfaces_v6).all(|interface| interface == "lo")
}

#[cfg(test)]
mod tests {
    use super::only_loopback;

    #[test]
    fn a_route_through_another_interface_is_not_isolation() {
        assert!(only_loopback("Iface\tDestination\n", "00 00 00200200       lo\n"));
        assert!(!only_loopback("Iface\tDestination\neth0\t00000000\n", ""));
        assert!(!only_loopback("Iface\tDestination\n", "00 00 00000001     eth0\n"));
    }
}
