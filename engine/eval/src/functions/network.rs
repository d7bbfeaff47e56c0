//! Arithmetic on IP prefixes.

use std::fmt;
use std::net::{Ipv4Addr, Ipv6Addr};

use ecow::eco_format;
use planscope_value::{Number, Type, Value};

use super::arguments::{Args, Outcome, bad_argument, bad_call};
use super::signature::Shape::{Bool, List, Num, Str};
use super::signature::{Function, Param, function};
use crate::Flavor::OpenTofu;

const PREFIX: Param = Str.named("prefix");
const NEWBITS: Param = Num.named("newbits");

pub(super) const FUNCTIONS: &[Function] = &[
    function("cidrcontains", &[PREFIX, Str.named("address")], Bool, cidrcontains).only(OpenTofu),
    function("cidrhost", &[PREFIX, Num.named("hostnum")], Str, cidrhost),
    function("cidrnetmask", &[PREFIX], Str, cidrnetmask),
    function("cidrsubnet", &[PREFIX, NEWBITS, Num.named("netnum")], Str, cidrsubnet),
    function("cidrsubnets", &[PREFIX], List(&Str), cidrsubnets).variadic(NEWBITS),
];

#[derive(Clone, Copy)]
struct Prefix {
    first: u128,
    length: u32,
    /// The bits in an address: 32 for IPv4, 128 for IPv6.
    width: u32,
}

impl Prefix {
    /// Parses one address as a prefix of full length.
    fn of_address(text: &str) -> Option<Self> {
        if text.contains(':') {
            return Some(Self { first: text.parse::<Ipv6Addr>().ok()?.into(), length: 128, width: 128 });
        }
        // Unlike Rust's standard library, the real tools accept leading zeros.
        let octets: [u8; 4] = text.split('.').map(decimal).collect::<Option<Vec<_>>>()?.try_into().ok()?;
        Some(Self { first: u32::from_be_bytes(octets).into(), length: 32, width: 32 })
    }

    fn parse(text: &str) -> Option<Self> {
        let (address, length) = text.split_once('/')?;
        let address = Self::of_address(address)?;
        let length = Some(decimal(length)?.into()).filter(|&length| length <= address.width)?;
        let prefix = Self { length, ..address };
        Some(Self { first: address.first & !prefix.host_mask(), ..prefix })
    }

    fn host_mask(self) -> u128 {
        u128::MAX.checked_shr(128 - (self.width - self.length)).unwrap_or(0)
    }

    fn last(self) -> u128 {
        self.first | self.host_mask()
    }

    fn address(self, address: u128) -> String {
        let v6 = Ipv6Addr::from(address);
        let v4 = if self.width == 32 { Some(Ipv4Addr::from(address as u32)) } else { v6.to_ipv4_mapped() };
        v4.map_or_else(|| v6.to_string(), |v4| v4.to_string())
    }

    /// This prefix, made longer by the number of bits in the argument at `index`.
    fn extended(self, args: &Args, index: usize) -> Outcome<Self> {
        let spare = self.width - self.length;
        let bits = u32::try_from(args.natural(index)?).ok().filter(|&bits| bits <= spare);
        let bits = bits.ok_or_else(|| {
            bad_argument(index, eco_format!("a /{} prefix has room for only {spare} more bits", self.length))
        })?;
        Ok(Self { length: self.length + bits, ..self })
    }
}

impl fmt::Display for Prefix {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.address(self.first), self.length)
    }
}

fn decimal(digits: &str) -> Option<u8> {
    digits.parse().ok().filter(|_| !digits.starts_with('+'))
}

fn prefix(args: &Args, index: usize) -> Outcome<Prefix> {
    Prefix::parse(args.str(index)).ok_or_else(|| args.is_not(index, "in CIDR notation, such as 10.0.0.0/16"))
}

fn magnitude(number: &Number) -> Option<u128> {
    number.abs().to_radix(10)?.parse().ok()
}

/// A negative host number counts back from the end.
fn cidrhost(args: &Args) -> Outcome {
    let (prefix, number) = (prefix(args, 0)?, args.number(1));
    let offset = magnitude(&number).map(|magnitude| magnitude - u128::from(number.is_negative()));
    let offset = offset.filter(|&offset| offset <= prefix.host_mask()).ok_or_else(|| {
        bad_argument(1, eco_format!("a /{} prefix has no host numbered {number}", prefix.length))
    })?;
    let host = if number.is_negative() { prefix.last() - offset } else { prefix.first + offset };
    Ok(prefix.address(host).into())
}

fn cidrnetmask(args: &Args) -> Outcome {
    let prefix = prefix(args, 0)?;
    if prefix.width == 32 {
        Ok(prefix.address(!prefix.host_mask()).into())
    } else {
        Err(bad_argument(0, "only IPv4 prefixes have a netmask"))
    }
}

fn cidrsubnet(args: &Args) -> Outcome {
    let (parent, number) = (prefix(args, 0)?, args.number(2));
    let subnet = parent.extended(args, 1)?;
    let host_bits = subnet.width - subnet.length;
    let highest = parent.host_mask().checked_shr(host_bits).unwrap_or(0);
    let Some(index) = magnitude(&number).filter(|&index| index <= highest && !number.is_negative()) else {
        let wanted = format!("with {} new bits it must be a whole number from 0 to {highest}", args[1]);
        return Err(bad_argument(2, eco_format!("{wanted}, not {number}")));
    };
    let first = parent.first | index.checked_shl(host_bits).unwrap_or(0);
    Ok(Prefix { first, ..subnet }.to_string().into())
}

/// Each subnet starts at the next address that is a multiple of its size.
fn cidrsubnets(args: &Args) -> Outcome {
    let parent = prefix(args, 0)?;
    let mut free = Some(parent.first);
    let allocate = |index: usize| {
        let sized = parent.extended(args, index)?;
        let most = if args.flavor() == OpenTofu { parent.width } else { 32 };
        if !(1..=most).contains(&(sized.length - parent.length)) {
            return Err(bad_argument(index, eco_format!("it must be from 1 to {most}")));
        }
        let first = free
            .and_then(|free| free.checked_next_multiple_of(sized.host_mask() + 1))
            .filter(|&first| first <= parent.last());
        let first = first.ok_or_else(|| {
            bad_argument(index, eco_format!("{parent} has no room left for a /{}", sized.length))
        })?;
        let subnet = Prefix { first, ..sized };
        free = subnet.last().checked_add(1);
        Ok(subnet.to_string().into())
    };
    Ok(Value::list(Type::String, (1..args.len()).map(allocate).collect::<Outcome<Vec<_>>>()?))
}

fn cidrcontains(args: &Args) -> Outcome {
    let outer = prefix(args, 0)?;
    let inner = Prefix::of_address(args.str(1)).map_or_else(|| prefix(args, 1), Ok)?;
    if outer.width != inner.width {
        return Err(bad_call("one argument is IPv4 and the other IPv6"));
    }
    Ok((outer.first <= inner.first && inner.last() <= outer.last()).into())
}
