//! `rsadecrypt`. It reads only the two numbers that it needs from a key, without a library, to keep the download
//! small.

use dashu_int::UBig;
use dashu_int::fast_div::ConstDivisor;
use dashu_int::ops::BitTest;

use super::arguments::{Args, Outcome, bad_argument, bad_call};
use super::encoding::{base64_argument, from_base64};
use super::signature::Shape::Str;
use super::signature::{Function, function};

pub(super) const FUNCTIONS: &[Function] =
    &[function("rsadecrypt", &[Str.named("ciphertext"), Str.named("privatekey")], Str, rsadecrypt)];

const MAX_KEY_BYTES: usize = 2048;

fn rsadecrypt(args: &Args) -> Outcome {
    let ciphertext = UBig::from_be_bytes(&base64_argument(args, 0)?);
    let key = PrivateKey::from_pem(args.str(1))
        .ok_or_else(|| bad_argument(1, "it must be an RSA private key in PEM form, without a passphrase"))?;
    // The work grows with the cube of the key's length.
    args.spend((key.modulus.bit_len() as u64 / 8).pow(3) / 256)?;
    let message =
        key.decrypt(ciphertext).ok_or_else(|| bad_call("the ciphertext was not made for this key"))?;
    Ok(String::from_utf8_lossy(&message).as_ref().into())
}

struct PrivateKey {
    modulus: UBig,
    private_exponent: UBig,
}

impl PrivateKey {
    fn from_pem(text: &str) -> Option<Self> {
        let (label, rest) = text.split_once("-----BEGIN ")?.1.split_once("-----")?;
        let bytes = from_base64(&rest.split_once("-----END ")?.0.replace([' ', '\t'], ""))?;
        let (modulus, exponent) = match label {
            "RSA PRIVATE KEY" => pkcs1(&bytes)?,
            "PRIVATE KEY" => pkcs1(der_sequence(&bytes)?.get(2)?)?,
            "OPENSSH PRIVATE KEY" => openssh(&bytes)?,
            _ => return None,
        };
        (modulus.len().max(exponent.len()) <= MAX_KEY_BYTES + 1).then(|| Self {
            modulus: UBig::from_be_bytes(modulus),
            private_exponent: UBig::from_be_bytes(exponent),
        })
    }

    /// Decrypts and removes the padding of PKCS #1 v1.5: the bytes 0 and 2, at least eight non-zero bytes, and a 0.
    fn decrypt(&self, ciphertext: UBig) -> Option<Vec<u8>> {
        let ring = (ciphertext < self.modulus).then(|| ConstDivisor::new(self.modulus.clone()))?;
        let block = ring.reduce(ciphertext).pow(&self.private_exponent).residue().to_be_bytes();
        let padded =
            block.strip_prefix(&[2]).filter(|_| block.len() + 1 == self.modulus.bit_len().div_ceil(8))?;
        let padding = padded.iter().position(|&byte| byte == 0).filter(|&padding| padding >= 8)?;
        Some(padded[padding + 1..].to_vec())
    }
}

fn big_endian(bytes: &[u8]) -> usize {
    bytes.iter().fold(0, |sum, &byte| sum << 8 | usize::from(byte))
}

/// The content of the next DER item.
fn der_item<'a>(rest: &mut &'a [u8]) -> Option<&'a [u8]> {
    let length = match *rest.split_off(..2)?.last()? {
        short @ ..0x80 => usize::from(short),
        long => big_endian(rest.split_off(..usize::from(long - 0x80))?),
    };
    rest.split_off(..length)
}

fn der_sequence(mut bytes: &[u8]) -> Option<Vec<&[u8]>> {
    let mut content = der_item(&mut bytes)?;
    Some(std::iter::from_fn(|| der_item(&mut content)).collect())
}

fn pkcs1(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    let [_version, modulus, _public, private, ..] = der_sequence(bytes)?[..] else { return None };
    Some((modulus, private))
}

/// The next `N` length-prefixed fields of an OpenSSH key.
fn ssh_fields<'a, const N: usize>(rest: &mut &'a [u8]) -> Option<[&'a [u8]; N]> {
    let mut field = || rest.split_off(..4).map(big_endian).and_then(|length| rest.split_off(..length));
    (0..N).map(|_| field()).collect::<Option<Vec<_>>>()?.try_into().ok()
}

fn openssh(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    let mut rest = bytes.strip_prefix(b"openssh-key-v1\0")?;
    let [cipher, _derivation, _options] = ssh_fields(&mut rest)?;
    // Skip the number of keys before the two halves, and the two check words that open the private half.
    let [_public, private] = ssh_fields(&mut rest.get(4..)?)?;
    let [kind, modulus, _public, exponent] = ssh_fields(&mut private.get(8..)?)?;
    (cipher == b"none" && kind == b"ssh-rsa").then_some((modulus, exponent))
}
