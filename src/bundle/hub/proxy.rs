//! The proxy for an address, by the variables that curl and Python read. ureq's own choice ignores `NO_PROXY` and the
//! scheme.

use std::net::IpAddr;

use base64::prelude::{BASE64_STANDARD, Engine};
use percent_encoding::percent_decode_str;
use ureq::RequestUrl;

use super::setting;

pub struct Proxy {
    pub server: ureq::Proxy,
    /// The value of `Proxy-Authorization`, which ureq sends only when it opens a tunnel.
    pub authorization: Option<String>,
}

pub fn proxy_for(url: &RequestUrl) -> Result<Option<Proxy>, String> {
    let variable = |prefix: &str| {
        let name = format!("{prefix}_proxy");
        [name.clone(), name.to_uppercase()].into_iter().find_map(|name| Some((setting(&name)?, name)))
    };
    let is_exempt = |(list, _): (String, String)| list.split([',', ' ']).any(|entry| covers(entry, url));
    match variable(url.scheme()).or_else(|| variable("all")) {
        // The value stays out of the message, as it may hold a password.
        Some((address, name)) if !variable("no").is_some_and(is_exempt) => {
            parse(address.trim()).map(Some).ok_or(format!("{name} must name an HTTP proxy, as http://HOST:PORT does"))
        }
        _ => Ok(None),
    }
}

fn parse(address: &str) -> Option<Proxy> {
    let address = if address.contains("://") { address.strip_prefix("http://")? } else { address };
    let (user, host) = address.rsplit_once('@').map_or((None, address), |(user, host)| (Some(user), host));
    let user = user.map(|user| {
        let (name, password) = user.split_once(':').unwrap_or((user, ""));
        [name, password].map(|part| percent_decode_str(part).decode_utf8_lossy()).join(":")
    });
    let login = user.as_ref().map_or(String::new(), |user| format!("{user}@"));
    Some(Proxy {
        server: ureq::Proxy::new(format!("http://{login}{host}")).ok()?,
        authorization: user.map(|user| format!("Basic {}", BASE64_STANDARD.encode(user))),
    })
}

/// An entry of `NO_PROXY` is `*`, a domain with those below it, an address or a network. It may name a port.
fn covers(entry: &str, url: &RequestUrl) -> bool {
    let bare = |host: &str| host.trim_matches(['[', ']', '.']).to_lowercase();
    let port = url.as_url().port_or_known_default().map_or(String::new(), |port| format!(":{port}"));
    let without_port = entry.strip_suffix(&port).filter(|_| entry.parse::<IpAddr>().is_err()).unwrap_or(entry);
    let (name, host) = (bare(without_port.strip_prefix("*.").unwrap_or(without_port)), bare(url.host()));
    entry == "*"
        || match host.parse() {
            Ok(address) => is_in_network(address, &name) == Some(true),
            Err(_) => !name.is_empty() && (host == name || host.ends_with(&format!(".{name}"))),
        }
}

fn is_in_network(address: IpAddr, network: &str) -> Option<bool> {
    let (base, bits) = network.split_once('/').map_or((network, None), |(base, bits)| (base, Some(bits)));
    let (shared, all) = match (address, base.parse().ok()?) {
        (IpAddr::V4(address), IpAddr::V4(base)) => ((address.to_bits() ^ base.to_bits()).leading_zeros(), 32),
        (IpAddr::V6(address), IpAddr::V6(base)) => ((address.to_bits() ^ base.to_bits()).leading_zeros(), 128),
        _ => return None,
    };
    Some(shared >= bits.map_or(Ok(all), str::parse).ok()?)
}
