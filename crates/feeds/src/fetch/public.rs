//! Which IP addresses are on the public internet.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

/// Azure's service for its own machines, which is outside every private range.
const AZURE_PLATFORM: Ipv4Addr = Ipv4Addr::new(168, 63, 129, 16);

pub(super) fn is_public(ip: IpAddr) -> bool {
    match ip.to_canonical() {
        IpAddr::V4(ip) => is_public_v4(ip),
        IpAddr::V6(ip) => is_public_v6(ip),
    }
}

fn is_public_v4(ip: Ipv4Addr) -> bool {
    let is_reserved = matches!(
        ip.octets(),
        [0, ..] // this network
            | [100, 64..128, ..] // carrier-grade NAT
            | [192, 0, 0, _] // protocol assignments
            | [198, 18 | 19, ..] // benchmarking
            | [224..=255, ..] // multicast, reserved and broadcast
    );
    !(is_reserved
        || ip.is_private()
        || ip.is_loopback()
        || ip.is_link_local()
        || ip.is_documentation()
        || ip == AZURE_PLATFORM)
}

fn is_public_v6(ip: Ipv6Addr) -> bool {
    match ip.segments() {
        // NAT64 and 6to4 lead to the IPv4 address that they hold.
        [0x64, 0xff9b, 0, 0, 0, 0, high, low] | [0x2002, high, low, ..] => {
            is_public_v4(Ipv4Addr::from(u32::from(high) << 16 | u32::from(low)))
        }
        // Protocol assignments, Teredo among them, and documentation.
        [0x2001, ..0x200 | 0xdb8, ..] | [0x3fff, ..0x1000, ..] => false,
        // Only 2000::/3 is given out.
        [first, ..] => (0x2000..0x4000).contains(&first),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn special_ranges_are_not_public_in_any_form() {
        let special =
            "0.0.0.0 0.1.2.3 10.0.0.1 100.64.0.0 100.100.100.200 100.127.255.255 127.0.0.1
            127.9.9.9 168.63.129.16 169.254.169.254 172.16.0.1 172.31.255.255 192.0.0.192 192.0.2.1
            192.168.1.1 198.19.0.1 224.0.0.1 240.0.0.1 255.255.255.255";
        let public = "1.1.1.1 100.63.255.255 100.128.0.0 172.15.0.1 172.32.0.1 223.255.255.255";
        for (list, expected) in [(special, false), (public, true)] {
            for text in list.split_whitespace() {
                let bits = text.parse::<Ipv4Addr>().unwrap().to_bits();
                let six_to_four = format!("2002:{:x}:{:x}::1", bits >> 16, bits & 0xffff);
                for form in
                    [text, &format!("::ffff:{text}"), &format!("64:ff9b::{text}"), &six_to_four]
                {
                    assert_eq!(is_public(form.parse().unwrap()), expected, "{form}");
                }
            }
        }
    }

    #[test]
    fn of_ipv6_only_global_unicast_is_public() {
        let special = ":: ::1 ::10.0.0.1 ::ffff:0:10.0.0.1 64:ff9b:1::1 2001::1 2001:db8::1 fc00::1
            fd00:ec2::254 fe80::1 fec0::1 ff02::1";
        for text in special.split_whitespace() {
            assert!(!is_public(text.parse().unwrap()), "{text}");
        }
        for text in ["2001:4860::1", "2a02:6b8::1"] {
            assert!(is_public(text.parse().unwrap()), "{text}");
        }
    }
}
