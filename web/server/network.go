//go:build !js

package server

import (
	"cmp"
	"errors"
	"fmt"
	"log"
	"net"
	"slices"
	"strings"
)

// listenAddress keeps the server on loopback, unless it is for a workshop.
func listenAddress(text string, workshop bool) (*net.TCPAddr, error) {
	address, err := net.ResolveTCPAddr("tcp", text)
	switch {
	case err != nil:
		return nil, fmt.Errorf("--listen: %w: write HOST:PORT or :PORT", err)
	case workshop:
	case address.IP == nil:
		address.IP = net.IPv4(127, 0, 0, 1)
	case !address.IP.IsLoopback():
		return nil, fmt.Errorf("--listen %s would let other devices connect: add --workshop if you mean to", text)
	}
	return address, nil
}

// ownAddress is the site's address for this machine. Loopback keeps a facilitator's
// secret off the LAN, even if the machine's address there passes to another.
func ownAddress(listening *net.TCPAddr) string {
	own := *listening
	if own.IP.IsUnspecified() {
		own.IP = net.IPv4(127, 0, 0, 1)
	}
	return "http://" + own.String() + "/"
}

// announce gives the site's address for participants, and names any others that it might have been.
func announce(listening *net.TCPAddr, notes *log.Logger) (string, error) {
	chosen := *listening
	if listening.IP.IsUnspecified() {
		cards, err := networkCards()
		if err != nil {
			return "", err
		}
		cards = likeliestFirst(cards)
		if len(cards) == 0 {
			return "", errors.New("--workshop: this machine is on no IPv4 network: join the wifi, or give an address with --listen")
		}
		chosen.IP = cards[0].ip
		for _, other := range cards[1:] {
			notes.Printf("if participants are on %s and not on %s, add --listen %s:%d", other.name, cards[0].name, other.ip, chosen.Port)
		}
	}
	return "http://" + chosen.String() + "/", nil
}

// card is one address of a network interface.
type card struct {
	name  string
	flags net.Flags
	ip    net.IP
}

func networkCards() ([]card, error) {
	interfaces, err := net.Interfaces()
	var cards []card
	for _, each := range interfaces {
		addresses, _ := each.Addrs() // an interface that has just gone has none
		for _, address := range addresses {
			if network, ok := address.(*net.IPNet); ok {
				cards = append(cards, card{each.Name, each.Flags, network.IP})
			}
		}
	}
	return cards, err
}

// virtualCards begin the names that containers, virtual machines and VPNs give their interfaces.
var virtualCards = []string{"docker", "br-", "bridge", "veth", "virbr", "vmnet", "vmware", "vbox", "virtualbox", "cni", "lxc", "lxd", "podman", "tap", "zt", "tailscale"}

// likeliestFirst keeps the addresses that a phone could use, led by that of the room's wifi.
func likeliestFirst(cards []card) []card {
	cards = slices.DeleteFunc(cards, func(c card) bool {
		return c.flags&net.FlagRunning == 0 || c.ip.To4() == nil || !c.ip.IsGlobalUnicast()
	})
	doubt := func(c card) int {
		virtual := slices.ContainsFunc(virtualCards, func(prefix string) bool { return strings.HasPrefix(strings.ToLower(c.name), prefix) })
		switch {
		case virtual || c.flags&net.FlagPointToPoint != 0:
			return 2
		case !c.ip.IsPrivate():
			return 1
		}
		return 0
	}
	slices.SortStableFunc(cards, func(a, b card) int { return cmp.Compare(doubt(a), doubt(b)) })
	return cards
}
