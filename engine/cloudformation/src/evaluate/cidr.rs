//! `Fn::Cidr`.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use planscope_syntax::Diagnostic;
use planscope_value::Value;

pub(super) const DEFAULT_HOST_BITS: usize = 8;
const MAX_COUNT: usize = 256;

/// The first `count` subnets of `block` that have `host_bits` each. `None` if an argument is malformed.
pub(super) fn subnets(block: &str, count: usize, host_bits: usize) -> Option<Result<Value, Diagnostic>> {
    let (address, prefix) = block.split_once('/').filter(|_| (1..=MAX_COUNT).contains(&count))?;
    let (start, width): (u128, usize) = match address.parse().ok()? {
        IpAddr::V4(address) => (address.to_bits().into(), 32),
        IpAddr::V6(address) => (address.to_bits(), 128),
    };
    let free_bits = width.checked_sub(prefix.parse().ok()?)?;
    let needed_bits = host_bits.saturating_add(count.next_power_of_two().ilog2() as usize);
    if needed_bits > free_bits {
        let error =
            Diagnostic::error("Invalid Fn::Cidr", "The block has no room for so many subnets of this size.");
        return Some(Err(error.with_hint("The last argument counts host bits: 8 gives a /24 in IPv4.")));
    }
    let network = start & u128::MAX.unbounded_shl(free_bits as u32);
    let subnet = |number: usize| {
        let bits = network | (number as u128).unbounded_shl(host_bits as u32);
        let address = match width {
            32 => IpAddr::V4(Ipv4Addr::from_bits(bits as u32)),
            _ => IpAddr::V6(Ipv6Addr::from_bits(bits)),
        };
        Value::from(format!("{address}/{}", width - host_bits))
    };
    Some(Ok(Value::tuple((0..count).map(subnet))))
}
