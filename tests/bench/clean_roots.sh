#!/bin/bash
# Install tallycam in two clean Debian roots, Trixie on x86 and Bookworm on arm64 under qemu, and compare their counts.
# The x86 one is also upgraded and uninstalled and, with --boot, started in a virtual machine, which is slow.
#
#     sudo tests/bench/clean_roots.sh FOLDER PHOTO [--boot]
#
# Needs an x86 host with debootstrap and Linux 6.7 or later. The roots stay in FOLDER, so a second run tests the upgrade.
# Each root runs in namespaces of its own: the host's users, services, clock and binfmt table are out of its reach.
set -euo pipefail

checkout=$(realpath "$(dirname "$0")/../..")
ARM64_ELF='\x7fELF\x02\x01\x01\x00\x00\x00\x00\x00\x00\x00\x00\x00\x02\x00\xb7\x00'
ARM64_MASK='\xff\xff\xff\xff\xff\xff\xff\x00\xff\xff\xff\xff\xff\xff\xff\xff\xfe\xff\xff\xff'

# inside ROOT COMMAND...
inside() {
    local root=$1 holder status=0
    shift
    unshare --user sleep infinity &
    holder=$!
    while [[ -n $(cat "/proc/$holder/uid_map") ]]; do sleep 0.1; done
    echo '0 0 65536' | tee "/proc/$holder/uid_map" >"/proc/$holder/gid_map"
    # shellcheck disable=SC2016  # The inner shell expands these.
    nsenter --user --target "$holder" unshare --mount --uts --pid --fork --kill-child bash -euc '
        root=$1 rule=$2
        shift 2
        mount --rbind "$root" "$root"
        mount -t proc proc "$root/proc"
        if [[ $root == *arm64 ]]; then
            mount -t binfmt_misc none "$root/proc/sys/fs/binfmt_misc"
            echo "$rule" >"$root/proc/sys/fs/binfmt_misc/register"
        fi
        exec chroot "$root" env -i PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin HOME=/root LANG=C.UTF-8 \
            PIP_CERT=/etc/host-certificates.crt "$@"
    ' - "$root" ":arm64:M::$ARM64_ELF:$ARM64_MASK:$folder/qemu/usr/bin/qemu-aarch64:F" "$@" || status=$?
    kill "$holder"
    return "$status"
}

# bootstrap SUITE ARCHITECTURE
bootstrap() {
    local root=$folder/$1-$2
    [[ -e $root/etc/host-certificates.crt ]] && return
    rm -rf "$root"
    debootstrap --foreign --variant=minbase --arch="$2" "$1" "$root"
    inside "$root" container=lxc /debootstrap/debootstrap --second-stage
    echo force-unsafe-io >"$root/etc/dpkg/dpkg.cfg.d/quick"
    cp /etc/ssl/certs/ca-certificates.crt "$root/etc/host-certificates.crt"
}

# LiteRT crashes under Bookworm's qemu 7.2, so qemu 10 is taken from Trixie.
fetch_qemu() {
    [[ -d $folder/qemu ]] && return
    inside "$folder/trixie-amd64" sh -c 'apt-get update -q && cd /tmp && apt-get download qemu-user'
    dpkg-deb --extract "$folder"/trixie-amd64/tmp/qemu-user_*.deb "$folder/qemu"
}

# The last commit, as a user's download would have it.
install_in() {
    rm -rf "$1/root/tallycam"
    mkdir "$1/root/tallycam"
    git -C "$checkout" archive "$commit" | tar -xC "$1/root/tallycam"
    inside "$@" /root/tallycam/systemd/install.sh
}

# Taking a photo, as the service's user, is left to x86: under qemu the camera's time-outs could end it.
try_out() {
    mkdir -p "$1/tmp/camera"
    cp "$photo" "$1/tmp/camera"
    # shellcheck disable=SC2016
    inside "$1" bash -euc '
        cd /tmp
        systemd-analyze verify --recursive-errors=no /etc/systemd/system/tallycam*
        tallycam demo --out demo
        if [[ $(uname -m) == x86_64 ]]; then cp demo/demo.jpg x86-demo.jpg; fi
        tallycam measure --json x86-demo.jpg camera >counted.jsonl
        if [[ $(uname -m) == x86_64 ]]; then
            tallycam capture --camera folder:camera
            tallycam card --out card.pdf
            [[ -z $(find /var/lib/tallycam ! -user tallycam; find /opt /usr -user tallycam) ]]
        fi
    '
}

# A copy of the x86 root is booted with a Zero 2 W's memory, no network card, and booted_box.sh as its only user.
# Its clock counts instructions, a thousand million a second, so a busy host cannot set off its time-outs.
boot() {
    local vm=$folder/vm
    if [[ ! -e $vm/vmlinuz ]]; then
        rm -rf "$vm" && cp -a "$x86" "$vm"
        inside "$vm" DEBIAN_FRONTEND=noninteractive apt-get install -qy --no-install-recommends \
            linux-image-amd64 qemu-system-x86 e2fsprogs busybox curl wireless-regdb
    fi
    install_in "$vm"
    install -D "$photo" "$vm/srv/camera/${photo##*/}"
    echo 'camera = folder:/srv/camera' >"$vm/var/lib/tallycam/settings.ini"
    rm -rf "$vm/var/tmp/disk" "$folder/disk"
    mke2fs -q -t ext4 -d "$vm" "$folder/disk" 5G
    mv "$folder/disk" "$vm/var/tmp/disk"
    inside "$vm" timeout 3600 qemu-system-x86_64 -icount shift=0,sleep=off -cpu max -m 480 -nic none -nographic -no-reboot \
        -kernel /vmlinuz -initrd /initrd.img -drive file=/var/tmp/disk,format=raw,if=virtio,cache=unsafe \
        -append 'root=/dev/vda rw quiet console=ttyS0 net.ifnames=0 systemd.mask=serial-getty@ttyS0.service
            systemd.run=/root/tallycam/tests/bench/booted_box.sh systemd.run_success_action=none
            systemd.run_failure_action=poweroff systemd.unit=multi-user.target systemd.wants=kernel-command-line.target' \
        </dev/null | tee "$folder/boot.log"
    grep -q 'All held' "$folder/boot.log"
}

counts() {
    python3 -c 'import json, sys; print(*(json.loads(line)["count"] for line in sys.stdin))' <"$1/tmp/counted.jsonl"
}

what_must_be_kept() {
    (cd "$1" && find etc/tallycam var/lib/tallycam -type f -exec sha256sum {} + | sort)
}

if [[ $#${3-} != @(2|3--boot) ]]; then
    sed -n '2,8s/^# \?//p' "$0" >&2
    exit 2
fi
mkdir -p "$1"
folder=$(realpath "$1") photo=$2 commit=$(git -C "$checkout" rev-parse HEAD)
x86=$folder/trixie-amd64 arm=$folder/bookworm-arm64

bootstrap trixie amd64
install_in "$x86"
try_out "$x86"
if (($# == 3)); then boot; fi
kept=$(what_must_be_kept "$x86")
install_in "$x86" PIP_COMPILE=0
inside "$x86" /root/tallycam/systemd/install.sh --uninstall
left=$(cd "$x86" && find etc opt usr/local var/cache -name '*tallycam*')
[[ $left == etc/tallycam && $kept == $(what_must_be_kept "$x86") ]] || {
    echo "Upgrading and uninstalling changed the data, or left files behind: $left" >&2
    exit 1
}

fetch_qemu
bootstrap bookworm arm64
install_in "$arm" PIP_COMPILE=0 # Byte-compiling every library takes minutes under qemu.
cp "$x86/tmp/x86-demo.jpg" "$arm/tmp" # The renderer's pixels differ a little between processors.
try_out "$arm"

echo "Counts of the demo and the photo: $(counts "$x86") on x86, $(counts "$arm") on arm64"
[[ $(counts "$x86") == "$(counts "$arm")" ]]
