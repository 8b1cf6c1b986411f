#!/bin/bash
# Usage: sudo systemd/install.sh [--country XX] [--gps]   Install or upgrade. Safe to run again.
#        sudo systemd/install.sh --uninstall              Remove all but the tallies and the hotspot's password.
#
#   --country XX   The Wi-Fi country, such as DE. A Pi's radio stays off until it has one.
#   --gps          Install gpsd, and take place and time from a USB receiver.
set -euo pipefail
umask 022

HERE=$(dirname "$(realpath "$0")")
PROGRAM=/opt/tallycam
DATA=/var/lib/tallycam
WHEELS=/var/cache/tallycam
HOTSPOT=/etc/tallycam/hotspot.ini
PROFILES=/etc/NetworkManager/system-connections
KERNEL_OPTIONS=/boot/firmware/cmdline.txt
UNITS=(tallycam.service tallycam-wifi.timer)
PACKAGES=(python3-venv python3-dev g++ systemd polkitd network-manager wpasupplicant dnsmasq-base iw iproute2
    avahi-daemon usbmuxd)
PI_PACKAGES=(python3-picamera2 python3-lgpio)
NEEDED_DISK_MIB=1500
BUILD_MEMORY_MIB=900
# Each file of this folder, with its mode and place.
FILES="\
tallycam               755 /usr/local/bin/tallycam
tallycam-wifi          755 /usr/local/sbin/tallycam-wifi
tallycam.service       644 /etc/systemd/system/tallycam.service
tallycam-wifi.service  644 /etc/systemd/system/tallycam-wifi.service
tallycam-wifi.timer    644 /etc/systemd/system/tallycam-wifi.timer
power-off.rules        644 /etc/polkit-1/rules.d/50-tallycam.rules
dnsmasq.conf           644 /etc/NetworkManager/dnsmasq-shared.d/tallycam.conf
tether.nmconnection    600 $PROFILES/tallycam-tether.nmconnection
hotspot.nmconnection   600 $PROFILES/tallycam-hotspot.nmconnection"

say() { printf '\n== %s\n' "$*"; }
usage() { sed -n '2,6s/^# \?//p' "$0"; }
booted() { [[ -d /run/systemd/system ]]; }
on_pi_os() { command -v raspi-config >/dev/null; }

fail() {
    echo "$*" >&2
    exit 1
}

check_computer() {
    [[ $(dpkg --print-architecture) == @(arm64|amd64) ]] ||
        fail "tallycam needs a 64-bit system. Write Raspberry Pi OS Lite (64-bit) to the card."
    (($(df --output=avail -BM /opt | tr -dc 0-9) >= NEEDED_DISK_MIB)) ||
        fail "The install needs $NEEDED_DISK_MIB MB of free disk."
    if on_pi_os && [[ -e /sys/class/net/wlan0 ]]; then
        [[ ${country:-$(raspi-config nonint get_wifi_country)} == [A-Z][A-Z] ]] ||
            fail "The Wi-Fi is off until it has a country. Run this again with yours, as in --country DE."
    fi
}

install_packages() {
    say "System packages"
    if on_pi_os; then PACKAGES+=("${PI_PACKAGES[@]}"); fi
    if $gps; then PACKAGES+=(gpsd); fi
    if [[ $(dpkg-query -Wf '${db:Status-Status}\n' "${PACKAGES[@]}" 2>&1 | sort -u) != installed ]]; then
        apt-get update -q
        DEBIAN_FRONTEND=noninteractive apt-get install -qy --no-install-recommends "${PACKAGES[@]}"
    fi
    /usr/bin/python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))' ||
        fail "tallycam needs Python 3.11, which came with Raspberry Pi OS Bookworm."
}

# PyMaxflow has no wheel for a Pi, and compiling it takes most of a Zero 2 W's memory.
borrow_swap() {
    (($(awk '/^MemTotal/ { print int($2 / 1024) }' /proc/meminfo) < BUILD_MEMORY_MIB)) || return 0
    { fallocate -l 512M "$work/swap" && chmod 600 "$work/swap" && mkswap -q "$work/swap" && swapon "$work/swap"; } ||
        echo "Going on without extra swap."
}

clean_up() {
    if [[ -e $work/swap ]]; then swapoff "$work/swap" || true; fi
    rm -rf "$work"
    [[ $PROGRAM/current -ef $release ]] || rm -rf "$release"
}

# Beside the running release, which a failed upgrade therefore leaves as it was.
build_release() {
    say "tallycam and its libraries. On a Zero 2 W this is slow the first time."
    mkdir -p "$PROGRAM" "$WHEELS"
    release=$(mktemp -d "$PROGRAM/release-XXXXXX")
    work=$(mktemp -d /var/tmp/tallycam-XXXXXX) # On Trixie, /tmp is in memory.
    trap clean_up EXIT
    chmod 755 "$release"
    borrow_swap
    mkdir "$work/source"
    cp -r "$HERE"/../{pyproject.toml,README.md,LICENSE,cli,device,models,pipeline,web} "$work/source"
    # picamera2 and lgpio come from the system. Its simplejpeg, which picamera2 imports, may predate numpy 2.
    /usr/bin/python3 -m venv --system-site-packages "$release"
    local pip=("$release/bin/python" -m pip --no-cache-dir --disable-pip-version-check)
    local wanted=(--constraint "$HERE/../constraints.txt" --find-links "$WHEELS" 'simplejpeg>=1.9')
    rm -f "$WHEELS"/tallycam-*.whl
    TMPDIR=$work CFLAGS='-O2 -g0 -DNDEBUG' CXXFLAGS='-O2 -g0 -DNDEBUG' \
        "${pip[@]}" wheel "${wanted[@]}" --wheel-dir "$WHEELS" "$work/source"
    TMPDIR=$work "${pip[@]}" install "${wanted[@]}" --no-index --ignore-installed --no-warn-conflicts tallycam
    "$release/bin/python" -P -c 'import cv2, maxflow, ai_edge_litert.interpreter, tallycam.cli'
}

switch_release() {
    if booted && systemctl is-active --quiet tallycam.service; then systemctl stop tallycam.service; fi
    sync -f "$release"
    ln -sfn "$release" "$PROGRAM/next"
    mv -T "$PROGRAM/next" "$PROGRAM/current"
    find "$PROGRAM" -maxdepth 1 -name 'release-*' ! -path "$release" -exec rm -rf {} +
}

make_user() {
    local group
    id tallycam &>/dev/null || useradd --system --user-group --home-dir "$DATA" --shell /usr/sbin/nologin tallycam
    for group in video render gpio; do
        if getent group "$group" >/dev/null; then usermod --append --groups "$group" tallycam; fi
    done
    install -d -m 700 -o tallycam -g tallycam "$DATA"
}

# Without the letters and digits that are mistaken for each other on paper.
random_text() {
    head -c 1024 /dev/urandom | LC_ALL=C tr -dc abcdefghjkmnpqrstuvwxyz23456789 | cut -c "-$1"
}

install_files() {
    say "Service and network"
    local name mode place hotspot_name password
    if [[ ! -s $HOTSPOT ]]; then
        printf 'name = tallycam-%s\npassword = %s\n' "$(random_text 4)" "$(random_text 12)" |
            install -D -m 640 -g tallycam /dev/stdin "$HOTSPOT"
    fi
    hotspot_name=$(sed -n 's/^name = //p' "$HOTSPOT")
    password=$(sed -n 's/^password = //p' "$HOTSPOT")
    [[ "$hotspot_name $password" =~ ^[[:alnum:]_-]{1,32}\ [[:alnum:]_-]{8,63}$ ]] ||
        fail "$HOTSPOT is damaged. Delete it and run this again, then print a new card."
    while read -r name mode place; do
        install -D -m "$mode" "$HERE/$name" "$place"
    done <<<"$FILES"
    sed -i -f - "$PROFILES/tallycam-hotspot.nmconnection" <<<"s/@NAME@/$hotspot_name/; s/@PASSWORD@/$password/"
}

configure() {
    if on_pi_os && [[ -n $country ]]; then raspi-config nonint do_wifi_country "$country"; fi
    if [[ -e $KERNEL_OPTIONS ]] && ! grep -qw cgroup_enable=memory "$KERNEL_OPTIONS"; then
        sed -i '1s/[[:space:]]*$/ cgroup_enable=memory/' "$KERNEL_OPTIONS"
        echo "The memory limit takes effect at the next start."
    fi
    if $gps; then
        runuser -u tallycam -- "$PROGRAM/current/bin/python" -P -c "
from pathlib import Path
from tallycam.device.settings import Settings
Settings.load(Path('$DATA')).changed({'gpsd_port': '2947'}).save(Path('$DATA'))"
    fi
}

start() {
    systemctl enable --quiet "${UNITS[@]}"
    sync -f /etc
    booted || return 0
    systemctl daemon-reload
    nmcli connection reload || echo "NetworkManager is not running, so there is no hotspot."
    systemctl restart "${UNITS[@]}" || fail "tallycam did not start. See why with: journalctl -u tallycam"
}

uninstall() {
    local place
    if [[ -e /etc/systemd/system/tallycam.service ]]; then
        if booted; then systemctl stop "${UNITS[@]}"; fi
        systemctl disable --quiet "${UNITS[@]}"
    fi
    while read -r _ _ place; do rm -f "$place"; done <<<"$FILES"
    rm -rf "$PROGRAM" "$WHEELS"
    echo "tallycam is removed. Its tallies are still in $DATA."
    if booted; then
        systemctl daemon-reload
        nmcli connection reload || true
    fi
}

country='' gps=false removing=false
while (($#)); do
    case $1 in
    --country | --country=*)
        if [[ $1 == *=* ]]; then set -- "${1#*=}" "${@:2}"; else shift; fi
        country=$(tr -d '[:space:]' <<<"${1-}" | tr '[:lower:]' '[:upper:]')
        [[ $country == [A-Z][A-Z] ]] || fail "--country takes two letters, such as DE or US."
        country=${country/UK/GB}
        ;;
    --gps) gps=true ;;
    --uninstall) removing=true ;;
    -h | --help) usage && exit ;;
    *) fail "$(usage)" ;;
    esac
    shift
done
((EUID == 0)) || fail "Run this with sudo."
exec 9>/run/tallycam-install.lock
flock --nonblock 9 || fail "Another install is running."

if $removing; then
    uninstall
    exit
fi
check_computer
install_packages
build_release
make_user
install_files
switch_release
configure
start
say "Installed. Next, run: tallycam doctor, and then: tallycam card"
