# Builds, in the current folder, every form in which the made-up editor "pad" comes.
set -e

deb() { # NAME VERSION FOLDER [FIELD]
	mkdir -p "build/$1/DEBIAN" "build/$1/opt/$1" "$3"
	chmod 755 "build/$1/DEBIAN"
	printf 'Package: %s\nVersion: %s\nArchitecture: all\nMaintainer: Nobody\nDescription: test\n%b' "$1" "$2" "$4" >"build/$1/DEBIAN/control"
	printf '#!/bin/sh\necho %s %s\n' "$1" "$2" >"build/$1/opt/$1/$1"
	chmod 755 "build/$1/opt/$1/$1"
	dpkg-deb --root-owner-group -Zgzip --build "build/$1" "$3/$1_$2.deb"
}

# The distribution's archive.
for name in libpad spelling xz-utils; do deb $name 1 archive; done
deb pad 9-stub archive
(cd archive && dpkg-scanpackages . >Packages)
mkdir -p archive/dists/old/main/binary-all archive/dists/old/contrib/binary-all archive/dists/old/non-free/binary-all
deb viewer 1 archive/contrib
(cd archive && dpkg-scanpackages contrib >dists/old/contrib/binary-all/Packages && touch dists/old/main/binary-all/Packages dists/old/non-free/binary-all/Packages)

# The vendor's signed repository.
for version in 1.0-1 2.0-1; do deb pad $version repo/pool 'Depends: libpad (>= 1) | other\nRecommends: spelling\n'; done
mkdir -p repo/dists/stable/main/binary-all
mkdir -m 700 gnupg
export GNUPGHOME="$PWD/gnupg"
trap 'gpgconf --kill all' EXIT
for name in stranger vendor; do gpg --batch --passphrase '' --quick-generate-key $name ed25519; done
gpg --export stranger >stranger.key
gpg --export --armor vendor >vendor.key
(
	cd repo
	index=main/binary-all/Packages
	dpkg-scanpackages --multiversion pool >dists/stable/$index
	printf 'Suite: stable\nComponents: main\nArchitectures: all\nDate: %s\nSHA256:\n %s %s %s\n' "$(date -Ru)" \
		"$(sha256sum <dists/stable/$index | cut -c-64)" "$(wc -c <dists/stable/$index)" $index >../Release
	gpg --batch --local-user vendor --clearsign --output dists/stable/InRelease ../Release
)

mkdir -p "build/pad's 1.0/bin" "build/pad's 1.0/share/completions"
printf '#!/bin/sh\necho pad from the tarball\n' | tee "build/pad's 1.0/share/completions/pad" >"build/pad's 1.0/bin/pad"
tar -C build -cJf pad.tar.xz "pad's 1.0"

# It has an AppImage's interface, but not its runtime.
cat >Pad.AppImage <<'END'
#!/bin/sh
[ "$1" = --appimage-extract ] && mkdir -m 700 squashfs-root && printf '#!/bin/sh\necho pad from the AppImage\n' >squashfs-root/AppRun
END
