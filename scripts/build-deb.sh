#!/usr/bin/env bash
# Builds both binaries, packs them as target/todo-bot_VERSION_ARCHITECTURE.deb and prints that path.
# Needs no root. CARGO_TARGET_DIR moves the folder; DEBEMAIL names the maintainer's address.
set -euo pipefail
target=$(realpath -m -- "${CARGO_TARGET_DIR:-$(dirname -- "${BASH_SOURCE[0]}")/../target}")
CDPATH='' cd -- "$(dirname -- "${BASH_SOURCE[0]}")/.."
source scripts/install.sh

has dpkg-deb || die "A .deb is built on Debian or Ubuntu, and this machine has no dpkg-deb."
need_cargo
need_compiler
has dpkg-shlibdeps || apt_install dpkg-dev >&2
cargo build --release --locked -p todo_bot -p reminders_worker --target-dir "$target"

version=$("$target/release/todo_bot" --version)
version=${version##* }
# To dpkg, 1.0.0~rc1 comes before 1.0.0, and 1.0.0-rc1 after it.
version=${version//-/\~}
architecture=$(dpkg --print-architecture)
maintainer="The todo_bot authors <${DEBEMAIL:-todo-bot@example.org}>"

umask 022
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
tree=$work/debian/todo-bot
docs=$tree/usr/share/doc/todo-bot

install -D -t "$tree/usr/bin" "$target/release/todo_bot" "$target/release/reminders_worker"
install -D -m 644 -t "$tree/lib/systemd/system" infra/deploy/todo_bot.service
install -D -m 640 infra/deploy/deb/settings.env "$tree/etc/todo_bot/.env"
install -D -m 644 infra/deploy/deb/lintian-overrides "$tree/usr/share/lintian/overrides/todo-bot"
install -D -m 644 -t "$docs" docs/*.md docs/*.png
install -m 644 .env.example "$docs/env.example"
install -m 644 LICENSE "$docs/copyright"
install -D -m 644 -t "$docs/fonts" crates/picture/fonts/LICENSE-*
printf 'todo-bot (%s) stable; urgency=medium\n\n  * %s\n\n -- %s  %s\n' "$version" \
    "Built from source, whose git history lists the changes." "$maintainer" \
    "$(date -R -u -d "@${SOURCE_DATE_EPOCH:-$(date +%s)}")" | gzip -9n >"$docs/changelog.gz"

install -D -t "$tree/DEBIAN" infra/deploy/deb/{postinst,prerm,postrm}
echo /etc/todo_bot/.env >"$tree/DEBIAN/conffiles"
(cd "$tree" && find lib usr -type f -print0 | sort -z | xargs -0 md5sum >DEBIAN/md5sums)
# dpkg-shlibdeps insists on this file, though it needs nothing from it.
touch "$work/debian/control"
libraries=$(cd "$work" && dpkg-shlibdeps -O "$tree"/usr/bin/*)
control=$(<infra/deploy/deb/control)
control=${control/@VERSION@/"$version"}
control=${control/@ARCHITECTURE@/"$architecture"}
control=${control/@MAINTAINER@/"$maintainer"}
control=${control/@SIZE@/"$(du -sk --apparent-size "$tree" | cut -f1)"}
echo "${control/@LIBRARIES@/"${libraries#shlibs:Depends=}"}" >"$tree/DEBIAN/control"

package=$target/todo-bot_${version}_$architecture.deb
dpkg-deb --root-owner-group --build "$tree" "$package" >&2
echo "$package"
