# shellcheck shell=bash
# Sourced by ./run, ./test and .ci/run. Each need_* function installs one thing if it is missing.
# Standard input and output belong to the program that runs afterwards, so nothing here uses them.

say() { printf '%s\n' "$*" >&2; }
has() { command -v "$1" >/dev/null 2>&1; }
is_root() { [[ $(id -u) == 0 ]]; }

die() {
    say "$*"
    exit 1
}

as_root() {
    if is_root; then
        "$@"
    elif has sudo; then
        sudo "$@"
    elif has doas; then
        doas "$@"
    else
        say "Installing system packages needs root, and there is no sudo."
        return 1
    fi
}

package_manager() {
    local manager
    for manager in apt-get dnf pacman apk zypper brew; do
        if has "$manager"; then
            echo "$manager"
            return
        fi
    done
}

# Prints what the package manager $1 calls the thing $2.
package_names() {
    case $1:$2 in
    apt-get:postgres | pacman:postgres | apk:postgres) echo postgresql ;;
    dnf:postgres | zypper:postgres) echo postgresql-server ;;
    brew:postgres) echo postgresql@17 ;;
    apt-get:compiler) echo build-essential ;;
    apk:compiler) echo build-base ;;
    dnf:compiler | pacman:compiler | zypper:compiler) echo gcc make ;;
    dnf:shellcheck | zypper:shellcheck) echo ShellCheck ;;
    apt-get:python) echo python3-venv ;;
    pacman:python | brew:python) echo python ;;
    *:python) echo python3 ;;
    *:shellcheck) echo shellcheck ;;
    *:pgbouncer | *:curl) echo "$2" ;;
    esac
}

apt_install() {
    as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -q --no-install-recommends -o DPkg::Lock::Timeout=120 "$@"
}

# Debian's package would also create a system-wide cluster and start it at every boot.
apt_install_postgres() {
    local config=/etc/postgresql-common/createcluster.d/todo_bot.conf status=0
    apt_install postgresql-common || return
    as_root mkdir -p "${config%/*}" || return
    echo 'create_main_cluster = false' | as_root tee "$config" >/dev/null || return
    apt_install "$@" || status=$?
    as_root rm -f "$config"
    return "$status"
}

install_from_system() {
    local thing=$1 manager packages
    manager=$(package_manager)
    read -r -a packages <<<"$(package_names "$manager" "$thing")"
    [[ -n $manager && ${#packages[@]} -gt 0 ]] || return
    say "Installing ${packages[*]} with $manager."
    case $manager in
    apt-get)
        # One broken source fails the update, though the others may have what we need.
        as_root apt-get update -q || true
        if [[ $thing == postgres ]]; then
            apt_install_postgres "${packages[@]}"
        else
            apt_install "${packages[@]}"
        fi
        ;;
    dnf) as_root dnf install -y "${packages[@]}" ;;
    pacman) as_root pacman -S --needed --noconfirm "${packages[@]}" ;;
    apk) as_root apk add "${packages[@]}" ;;
    zypper) as_root zypper --non-interactive install "${packages[@]}" ;;
    brew) brew install "${packages[@]}" ;;
    esac
} </dev/null >&2

# Where micromamba puts a thing. Root's Postgres runs as another user, who can't enter /root.
conda_prefix() {
    if is_root; then echo "/opt/todo_bot-$1"; else echo "$HOME/.local/opt/todo_bot-$1"; fi
}

install_from_conda() {
    local thing=$1 package=$2
    has micromamba || return
    say "Installing $package with micromamba into $(conda_prefix "$thing")."
    (umask 022 && micromamba create -y -q -p "$(conda_prefix "$thing")" --override-channels -c conda-forge "$package")
} </dev/null >&2

# Puts the command $1 on PATH: the thing $2 from the system, or else the conda-forge package $3.
need_command() {
    local command=$1 thing=$2 package=$3 bin
    has "$command" && return
    bin=$(conda_prefix "$thing")/bin
    if [[ ! -x $bin/$command ]]; then
        install_from_system "$thing" && has "$command" && return
        install_from_conda "$thing" "$package" || return
    fi
    export PATH="$PATH:$bin"
    has "$command"
}

# The same places as in crates/db/src/server/binaries.rs.
has_postgres() {
    local bin
    for bin in "$(dirname "$(command -v initdb || echo /)")" \
        /usr/lib/postgresql/*/bin /usr/{,local/}pgsql*/bin /opt/pgsql*/bin \
        /usr/{lib,lib64,libexec}/postgresql*/bin \
        {/opt/homebrew,/usr/local,/home/linuxbrew/.linuxbrew}/opt/postgresql*/bin \
        /Applications/Postgres.app/Contents/Versions/*/bin \
        {/opt,"$HOME/.local/opt"}/todo_bot-postgres/bin; do
        [[ -x $bin/initdb && -x $bin/postgres ]] && return
    done
    return 1
}

need_postgres() {
    has_postgres && return
    install_from_system postgres || install_from_conda postgres postgresql || true
    has_postgres || die "Could not install Postgres. Install its server package (initdb and postgres) \
or micromamba, and try again. To run with a server of your own instead, set DATABASE_URL."
}

# For one test, which fails by itself if this does. Debian puts the program off a user's PATH.
need_pgbouncer() {
    if has pgbouncer || [[ -x /usr/sbin/pgbouncer ]]; then return; fi
    if ! install_from_system pgbouncer; then
        say "Could not install pgbouncer, so the test of connection poolers will fail."
    elif has systemctl; then
        # Debian's package starts a service, which the test doesn't use.
        as_root systemctl disable --now pgbouncer </dev/null >/dev/null 2>&1 || true
    fi
}

need_compiler() {
    need_command cc compiler c-compiler ||
        die "Could not install a C compiler. Install gcc or clang (on macOS: xcode-select --install)."
}

need_shellcheck() {
    need_command shellcheck shellcheck shellcheck || die "Could not install shellcheck."
}

# In a virtual environment, since a system's own ruff and mypy may be too old or missing.
need_python_linters() {
    local prefix
    prefix=$(conda_prefix linters)
    if [[ ! -x $prefix/bin/ruff || ! -x $prefix/bin/mypy ]]; then
        say "Installing ruff and mypy into $prefix."
        python3 -m venv "$prefix" || { install_from_system python && python3 -m venv "$prefix"; } ||
            install_from_conda linters pip || die "Could not install Python."
        "$prefix/bin/python" -m pip install -q ruff==0.17.8 mypy==2.5.0 || die "Could not install ruff and mypy."
    fi
    export PATH="$prefix/bin:$PATH"
} </dev/null >&2

need_cargo() {
    # Right after rustup's installer, the shell doesn't have its folder on PATH yet.
    has cargo || export PATH="$PATH:${CARGO_HOME:-$HOME/.cargo}/bin"
    has cargo && return
    say "Rust is not installed. Installing it for $(id -un) alone, with rustup, into ${CARGO_HOME:-$HOME/.cargo}."
    install_rust || true
    has cargo || die "Could not install Rust. Get it from https://rustup.rs and try again."
}

# It leaves the shell's start-up files alone: need_cargo finds its folder.
install_rust() {
    local installer
    need_command curl curl curl || return
    installer=$(curl --proto '=https' --tlsv1.2 -sSf https://sh.rustup.rs) || return
    sh -c "$installer" rustup -y --no-modify-path --profile minimal
} </dev/null >&2
