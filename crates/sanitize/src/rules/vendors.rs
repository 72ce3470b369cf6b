//! Keys that announce themselves with a vendor's prefix.

use std::ops::RangeInclusive;

use super::Spans;
use crate::looks;
use crate::text::{ahead, is_alnum, is_url_safe, leading, starts_word};

struct Vendor {
    /// One that ends in `/` is an address, and stays visible.
    prefixes: &'static [&'static str],
    body: fn(char) -> bool,
    /// Generous, since vendors change their lengths.
    length: RangeInclusive<usize>,
    /// Words and slugs start this way too, so the body must look generated.
    ambiguous: bool,
    /// What follows the prefix in a real key, as a pattern for `tests::fake`.
    #[cfg(test)]
    example: &'static str,
}

/// No vendor can be listed without an example, which the tests try in every setting.
macro_rules! vendors {
    ($($prefixes:expr, $body:expr, $length:expr, $ambiguous:expr, $example:literal;)+) => {
        const VENDORS: &[Vendor] = &[$(Vendor {
            prefixes: &$prefixes,
            body: $body,
            length: $length,
            ambiguous: $ambiguous,
            #[cfg(test)]
            example: $example,
        }),+];
    };
}

const ANY: usize = usize::MAX;
const AMBIGUOUS: bool = true;
const DISTINCT: bool = false;

vendors! {
    // OpenAI, Anthropic, OpenRouter, DeepSeek, Groq, xAI, Perplexity, Hugging Face
    ["sk-proj-", "sk-svcacct-", "sk-admin-"], is_url_safe, 12..=ANY, DISTINCT, "{url:156}";
    ["sk-ant-"], is_url_safe, 12..=ANY, DISTINCT, "api03-{url:93}AA";
    ["sk-or-"], is_url_safe, 20..=ANY, DISTINCT, "v1-{hex:64}";
    ["sk-"], is_url_safe, 16..=ANY, AMBIGUOUS, "{alnum:48}";
    ["gsk_", "xai-", "pplx-"], is_alnum, 32..=ANY, DISTINCT, "{alnum:52}";
    ["hf_", "api_org_"], is_alnum, 28..=ANY, DISTINCT, "{alnum:34}";
    // Notion
    ["secret_"], is_alnum, 30..=ANY, DISTINCT, "{alnum:43}";
    ["ntn_"], is_alnum, 20..=ANY, DISTINCT, "{digit:11}{alnum:35}";
    // GitHub, GitLab, npm, PyPI, Docker Hub, DigitalOcean
    ["ghp_", "gho_", "ghu_", "ghs_", "ghr_"], is_alnum, 20..=ANY, DISTINCT, "{alnum:36}";
    ["github_pat_"], is_url_safe, 30..=ANY, DISTINCT, "{alnum:22}_{alnum:59}";
    ["glpat-", "gldt-", "glrt-"], is_dotted, 18..=ANY, DISTINCT, "{url:27}.{alnum:9}";
    ["glptt-"], is_alnum, 20..=ANY, DISTINCT, "{hex:40}";
    ["npm_"], is_alnum, 32..=ANY, DISTINCT, "{alnum:36}";
    ["pypi-AgE", "dckr_pat_", "dop_v1_"], is_url_safe, 24..=ANY, DISTINCT, "{url:64}";
    // Slack, Discord
    ["xoxb-", "xoxp-", "xoxe-", "xoxa-", "xoxr-", "xoxs-", "xoxc-", "xoxe.", "xapp-"],
        is_dotted, 16..=ANY, DISTINCT, "{digit:12}-{digit:13}-{alnum:24}";
    ["hooks.slack.com/services/", "hooks.slack.com/workflows/", "hooks.slack.com/triggers/"],
        is_path, 24..=ANY, DISTINCT, "T{upper:8}/B{upper:10}/{alnum:24}";
    ["discord.com/api/webhooks/"], is_path, 40..=ANY, DISTINCT, "{digit:18}/{url:68}";
    // AWS
    ["AKIA", "ASIA", "ABIA", "ACCA"], is_capital_or_digit, 16..=16, DISTINCT, "{upper:16}";
    // Google
    ["AIza"], is_url_safe, 30..=ANY, DISTINCT, "{url:35}";
    ["ya29."], is_dotted, 24..=ANY, DISTINCT, "{url:120}";
    ["GOCSPX-"], is_url_safe, 16..=ANY, DISTINCT, "{url:28}";
    // Stripe, SendGrid
    ["sk_live_", "sk_test_", "sk_prod_", "rk_live_", "rk_test_", "rk_prod_"],
        is_alnum, 10..=ANY, DISTINCT, "{alnum:24}";
    ["whsec_"], is_alnum, 24..=ANY, DISTINCT, "{alnum:32}";
    ["SG."], is_dotted, 60..=ANY, AMBIGUOUS, "{url:22}.{url:43}";
    // Yandex, VK
    ["AQVN"], is_url_safe, 32..=ANY, DISTINCT, "{url:36}";
    ["YC"], is_url_safe, 38..=38, AMBIGUOUS, "{url:38}";
    ["t1.", "vk1."], is_dotted, 86..=ANY, AMBIGUOUS, "{url:60}.{url:86}==";
    ["y0_", "y1_", "y2_", "y3_"], is_url_safe, 36..=ANY, AMBIGUOUS, "{url:55}";
}

fn is_dotted(c: char) -> bool {
    is_url_safe(c) || c == '.'
}

fn is_path(c: char) -> bool {
    is_url_safe(c) || c == '/'
}

fn is_capital_or_digit(c: char) -> bool {
    c.is_ascii_uppercase() || c.is_ascii_digit()
}

pub(super) fn find(text: &str, spans: &mut Spans) {
    let mut read = 0;
    for (at, first) in text.bytes().enumerate() {
        if at < read || !first.is_ascii_alphabetic() || !starts_word(text, at) {
            continue;
        }
        let Some((prefix, vendor)) = vendor_at(text, at) else { continue };
        let body_start = at + prefix.len();
        let body = leading(&text[body_start..], |c| is_url_safe(c) || (vendor.body)(c));
        read = body_start + body.trim_end_matches('.').len();
        read += leading(&text[read..], |c| c == '=').len();
        spans.push(if prefix.ends_with('/') { body_start } else { at }..read);
    }
}

fn vendor_at(text: &str, at: usize) -> Option<(&'static str, &'static Vendor)> {
    let rest = &text[at..];
    // Most words are shorter than any key, and need no look at the table.
    if leading(&rest[..rest.floor_char_boundary(16)], |c| is_dotted(c) || c == '/').len() < 16 {
        return None;
    }
    VENDORS.iter().find_map(|vendor| {
        let prefix = vendor.prefixes.iter().find(|prefix| rest.starts_with(**prefix))?;
        let body = leading(ahead(text, at + prefix.len()), vendor.body);
        let fits = vendor.length.contains(&body.len())
            && (!vendor.ambiguous || looks::generated(body))
            && !body.chars().all(|c| "xX-_/.".contains(c))
            && !body.to_ascii_lowercase().starts_with("your-");
        fits.then_some((*prefix, vendor))
    })
}

#[cfg(test)]
pub(super) fn examples() -> impl Iterator<Item = String> {
    VENDORS.iter().flat_map(|vendor| {
        vendor.prefixes.iter().map(|prefix| match prefix.ends_with('/') {
            true => format!("https://{prefix}⟦{}⟧", vendor.example),
            false => format!("⟦{prefix}{}⟧", vendor.example),
        })
    })
}
