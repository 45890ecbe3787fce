#!/bin/sh
# Install the system packages that are missing, and no others.
#
#   sh platforms/setup.sh [gbench] [cortex-m4] [app] [test] [test-arm] [test-app] [lint]
#
# Each `need` line names the packages for apt, Homebrew and Termux, then a command that succeeds if
# they are not needed.
set -eu

here=$(dirname "$0")
PATH=$PATH:/usr/sbin:${HOME:-}/.cargo/bin
export LC_ALL=C # The words of apt and Cargo are searched.
wanted=

die() {
    echo "setup: $*" >&2
    exit 1
}

has() {
    for program; do
        command -v "$program" || return
    done
}

# compiles HEADER COMPILER [FLAG]...
compiles() (
    header=$1
    shift
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
    printf '#include <%s>\nint main(void) { return 0; }\n' "$header" >"$scratch/probe.c"
    "$@" "$scratch/probe.c" -o "$scratch/probe"
)

has_compiler() {
    compiles stdio.h cc || compiles stdio.h gcc || compiles stdio.h clang
}

has_cxx() {
    compiles vector c++ -x c++ || compiles vector g++ -x c++ || compiles vector clang++ -x c++
}

has_cargo() {
    [ "$(cargo --version | cut -d. -f2)" -ge 75 ] && cargo --version | grep '^cargo 1\.'
}

# OpenSSL's build uses these modules, which Fedora and a minimal Debian package apart from perl.
has_whole_perl() {
    perl -MFindBin -MIPC::Cmd -MFile::Compare -MFile::Copy -MTime::Piece -e 1
}

has_libcrypto() {
    pkg-config --exists libcrypto
}

# need APT BREW TERMUX CHECK...
# An empty list means that the system has no such package, or needs none.
need() {
    case $manager in
    apt) packages=$1 ;;
    brew) packages=$2 ;;
    termux) packages=$3 ;;
    esac
    shift 3
    case "$wanted " in *" $packages "*) return ;; esac
    if [ -n "$packages" ] && ! "$@" >/dev/null 2>&1; then
        wanted="$wanted $packages"
    fi
}

need_for_bench() {
    if has clang >/dev/null; then compiler=libc6-dev; else compiler='gcc libc6-dev'; fi
    need "$compiler" '' clang has_compiler
    need binutils '' 'binutils llvm' has nm objdump size addr2line
    need 'python3 python3-venv' python python sh "$here/venv.sh" --find
    need cargo rust rust has_cargo
    need ca-certificates '' '' test -s /etc/ssl/certs/ca-certificates.crt
    need pkg-config pkgconf pkg-config has pkg-config
    need libssl-dev openssl@3 openssl has_libcrypto
    need cmake cmake cmake has cmake
    need make '' make has make
    need perl '' perl has_whole_perl
    need valgrind '' '' has valgrind
    # PyPI has no wheels for Android, so Termux supplies the compiled ones or what builds them.
    need '' '' 'python-numpy python-scipy matplotlib' python3 -c 'import scipy, matplotlib'
    need '' '' python-pandas python3 -c 'import pandas'
    need '' '' ninja has ninja
}

need_for_gbench() {
    need g++ '' clang has_cxx
    need libbenchmark-dev google-benchmark '' pkg-config --exists benchmark
}

need_for_cortex_m4() {
    need 'gcc-arm-none-eabi libnewlib-arm-none-eabi' gcc-arm-embedded '' \
        compiles stdio.h arm-none-eabi-gcc --specs=rdimon.specs
    need qemu-system-arm qemu '' has qemu-system-arm
}

need_for_app() {
    [ "$manager" = apt ] || die "the app is built on Linux, with Debian's or Ubuntu's packages."
    need clang '' '' has clang
    need 'gcc-aarch64-linux-gnu libc6-dev-arm64-cross' '' '' \
        compiles stdio.h aarch64-linux-gnu-gcc -static
    need qemu-user '' '' has qemu-aarch64
    need default-jdk-headless '' '' has javac
    need maven '' '' has mvn
    need 'aapt zipalign apksigner' '' '' has aapt zipalign apksigner
    need android-framework-res '' '' test -s /usr/share/android-framework-res/framework-res.apk
}

need_for_tests() {
    need_for_gbench
    need git git git has git
    need golang-go go golang has go # It also builds actionlint.
    need libgmp-dev gmp libgmp pkg-config --exists gmp
    need libntl-dev ntl '' compiles NTL/version.h cc
    need 'gcc g++' '' '' has gcc g++
    need clang '' '' has clang
    need libclang-rt-dev '' '' compiles stdio.h clang -fsanitize=address,undefined
    need llvm '' '' has llvm-nm llvm-size llvm-objdump llvm-addr2line
    need qemu-user '' '' has qemu-aarch64 qemu-arm qemu-s390x qemu-x86_64
    for cross in x86_64:amd64 aarch64:arm64 s390x:s390x; do
        triple=${cross%:*}-linux-gnu
        need "gcc-$(echo "$triple" | tr _ -) libc6-dev-${cross#*:}-cross" '' '' \
            compiles stdio.h "$triple-gcc" -static
    done
    need 'gcc-arm-linux-gnueabihf libc6-dev-armhf-cross' '' '' \
        compiles stdio.h arm-linux-gnueabihf-gcc -static
    [ "$manager" != apt ] || need_for_cortex_m4
    need 'mksh toybox' '' '' has mksh toybox # Android's shell and utilities.
    need chromium '' '' has_chromium
    need 'texlive-latex-base texlive-latex-recommended' '' '' kpsewhich booktabs.sty
    # The classes of `report --paper`, the packages that acmart loads, and IEEEtran's fonts.
    need 'texlive-publishers texlive-latex-extra texlive-fonts-recommended' '' '' \
        kpsewhich acmart.cls totpages.sty ptmr7t.tfm
    need poppler-utils poppler '' has pdftotext
    need 'openssh-client openssh-server' '' openssh has ssh ssh-keygen sshd
}

need_for_arm_tests() {
    need mmdebstrap '' '' has mmdebstrap
    need debian-archive-keyring '' '' test -s /usr/share/keyrings/debian-archive-keyring.gpg
    need e2fsprogs '' '' has mkfs.ext4
    need qemu-system-arm '' '' has qemu-system-aarch64
    need qemu-user '' '' has qemu-aarch64
    need 'gcc-aarch64-linux-gnu libc6-dev-arm64-cross' '' '' \
        compiles stdio.h aarch64-linux-gnu-gcc -static
    need openssh-client '' '' has ssh ssh-keygen
}

need_for_lint() {
    need_for_tests
    [ "$manager" != apt ] || need_for_app
    need checkstyle checkstyle '' has checkstyle
    need shellcheck shellcheck shellcheck has shellcheck
    need 'rustfmt rust-clippy' '' '' has rustfmt cargo-clippy
}

has_chromium() {
    has chromium || has chromium-browser
}

apt_knows() {
    apt-cache policy "$1" | grep -q 'Candidate: [0-9]'
}

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

install_with_apt() {
    if [ "$(id -u)" != 0 ] && ! has sudo >/dev/null; then
        die "these are missing, and there is no sudo:$wanted. Run make setup once as root."
    fi
    as_root apt-get -q update || echo "setup: going on with the package lists as they are" >&2
    for package; do
        shift
        # Debian 12 keeps a Cargo that is new enough under another name, and Ubuntu its Chromium.
        if [ "$package" = cargo ] && apt_knows cargo-web; then package=cargo-web; fi
        if [ "$package" = chromium ] && ! apt_knows chromium; then package=chromium-browser; fi
        if apt_knows "$package"; then
            set -- "$@" "$package"
        else
            echo "setup: apt has no $package here, so what needs it will be left out" >&2
        fi
    done
    [ $# -gt 0 ] || die "apt has none of:$wanted. Check its sources with: apt-get update"
    as_root env DEBIAN_FRONTEND=noninteractive apt-get -qy -o DPkg::Lock::Timeout=300 \
        --no-install-recommends install "$@"
}

install_with_brew() {
    has brew >/dev/null ||
        die "these are missing:$wanted. Install Homebrew (https://brew.sh), and run make setup again."
    NONINTERACTIVE=1 brew install "$@"
}

install_with_termux() {
    export DEBIAN_FRONTEND=noninteractive
    case "$*" in *python-pandas*) pkg install -y tur-repo ;; esac # The repository that has it.
    pkg install -y "$@"
}

install_with_other() {
    case $wanted in *perl*) wanted="$wanted (on Fedora, perl is perl-core)" ;; esac
    die "there is no apt here. With this system's package manager, install equivalents of:$wanted"
}

if [ "$(uname -s)" = Darwin ]; then
    manager=brew installer=brew
    PATH=$PATH:/opt/homebrew/bin:/usr/local/bin
    # Without the tools, cc is a stub that opens a dialog box.
    xcode-select --print-path >/dev/null 2>&1 ||
        die "Apple's command line tools are missing. Run xcode-select --install, then make setup."
elif [ -n "${TERMUX_VERSION:-}" ]; then
    manager=termux installer=termux
elif has apt-get >/dev/null; then
    manager=apt installer=apt
else
    manager=apt installer=other
fi

need_for_bench
for purpose; do
    case $purpose in
    gbench) need_for_gbench ;;
    cortex-m4) need_for_cortex_m4 ;;
    app | test-app) need_for_app ;;
    test) need_for_tests ;;
    test-arm) need_for_arm_tests ;;
    lint) need_for_lint ;;
    *) die "cannot set up '$purpose'. Choose gbench, cortex-m4, app, test, test-arm, test-app or lint." ;;
    esac
done

if [ -z "$wanted" ]; then
    echo "setup: nothing is missing" >&2
    exit
fi
echo "setup: installing$wanted" >&2
# shellcheck disable=SC2086 # Package names are single words.
"install_with_$installer" $wanted </dev/null
has_cargo >/dev/null 2>&1 ||
    die "Cargo is still missing or older than 1.75. Get a newer one from https://rustup.rs."
sh "$here/venv.sh" --find >/dev/null
