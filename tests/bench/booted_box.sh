#!/bin/bash
# Runs inside the virtual machine that clean_roots.sh boots: the installed service under a real systemd, and the Wi-Fi
# under a real NetworkManager. The kernel simulates two radios, one for the box and one for a phone.
set -euo pipefail
grep -q booted_box.sh /proc/cmdline || exit 2 # It changes the network and powers off, so it must run nowhere else.
exec &>/dev/console
trap 'journalctl --no-pager -n 60 -u "tallycam*" -u NetworkManager -u polkit' EXIT

step() { echo "[$SECONDS s] $*"; }
phone() { ip netns exec phone "$@"; }
service_has() { systemctl show --value --property "$1" tallycam; }
is_active() { systemctl is-active --quiet tallycam; }
was_restarted() { (($(service_has NRestarts) == 1)) && is_active; }
is_measured() { curl -sf "http://127.0.0.1/api/tallies/$1?wait=20" | grep -o '"state":"done","count":[0-9]*'; }
box_is_on() { nmcli --get-values DEVICE,STATE,CONNECTION device | grep -qx "wlan0:connected:$1"; }

soon() {
    local deadline=$((SECONDS + 600))
    until "$@"; do
        ((SECONDS < deadline))
        sleep 2
    done
}

# phone_wifi NAME PASSWORD MODE, where mode 0 joins a network and 2 is a hotspot
phone_wifi() {
    printf 'network={\nssid="%s"\npsk="%s"\nmode=%s\nfrequency=2437\nkey_mgmt=WPA-PSK\nproto=RSN\n}\n' "$@" >/run/phone.conf
    phone wpa_supplicant -B -i wlan1 -c /run/phone.conf -P /run/phone.pid
}

step "The service starts at boot"
modprobe mac80211_hwsim radios=2
ip netns add phone
iw phy phy1 set netns name phone
soon is_active
grep MemTotal /proc/meminfo

step "A phone joins the hotspot, finds the box by name, and is asked to pair"
soon box_is_on tallycam-hotspot
phone_wifi "$(sed -n 's/^name = //p' /etc/tallycam/hotspot.ini)" "$(sed -n 's/^password = //p' /etc/tallycam/hotspot.ini)" 0
phone busybox udhcpc -i wlan1 -t 60 -n -q -s /bin/true
phone ip address add 10.42.0.9/24 dev wlan1
phone busybox nslookup -type=a tallycam.internal 10.42.0.1 | grep -x 'Address: 10.42.0.1'
phone curl -si -H 'Host: tallycam.internal' http://10.42.0.1/ | grep 'Location: /pair'
kill "$(cat /run/phone.pid)"

step "The box moves to the phone's hotspot"
sleep 3
phone ip address flush dev wlan1
phone ip address add 192.168.43.1/24 dev wlan1
phone_wifi "Ида’s phone" 'two words' 2
phone dnsmasq --port=0 --dhcp-range=192.168.43.10,192.168.43.20 --dhcp-leasefile=/run/phone.leases
tallycam-wifi join "Ида’s phone" <<<'two words'
soon box_is_on "Ида’s phone"
phone curl -sf "http://$(cut -d ' ' -f 3 /run/phone.leases)/healthz"

step "It falls back to its own when the phone is gone"
kill "$(cat /run/phone.pid)"
soon box_is_on tallycam-hotspot

step "It takes and measures a photo within its limit"
id=$(curl -sf -X POST http://127.0.0.1/api/box/capture | cut -d '"' -f 4)
soon is_measured "$id"
echo "Peak $(($(service_has MemoryPeak) >> 20)) MiB with the page cache, limit $(($(service_has MemoryMax) >> 20)) MiB"
grep -x 'oom_kill 0' /sys/fs/cgroup/system.slice/tallycam.service/memory.events

step "The watchdog replaces a frozen server"
(($(service_has NRestarts) == 0))
kill -STOP "$(service_has MainPID)"
soon was_restarted

step "The service's user may power off, and no more"
as_service=(systemd-run --quiet --wait --pipe --uid=tallycam --property NoNewPrivileges=yes)
if "${as_service[@]}" systemctl --no-ask-password restart NetworkManager; then exit 1; fi
trap '' TERM
"${as_service[@]}" /opt/tallycam/current/bin/python -c '
import signal
from tallycam.device.controls import power_off
signal.signal(signal.SIGTERM, signal.SIG_IGN)
power_off()
print("All held", flush=True)'
trap - EXIT
