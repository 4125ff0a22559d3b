# The Debian half of bin/setup.

on_debian() { command -v apt-get >/dev/null; }

uses_debian_ruby() { [[ $(realpath "$(command -v ruby)") == /usr/bin/* ]]; }

as_root() { if ((EUID == 0)); then "$@"; else sudo "$@"; fi; }

install_packages() {
  local package missing=()
  for package; do
    [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  echo "setup: installing with apt: ${missing[*]}"
  as_root apt-get update -qq
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# Debian 12 supplies the gems with C extensions but only Rails 6.1, so the pure-Ruby ones come from Debian 13.
install_debian_gems() {
  install_packages puma rake-compiler rubocop ruby-{railties,activerecord,sqlite3,pg,mysql2,rspec,nio4r,selenium-webdriver}
  unpack_trixie_gems ruby-{rb-sys,activesupport,activemodel,activerecord,activejob,globalid,actionview,actionpack} \
    ruby-{railties,concurrent,i18n,tzinfo,connection-pool,minitest,base64,builder,erubi,rails-dom-testing,crass} \
    ruby-{loofah,rails-html-sanitizer,rack,rack-session,rack-test,useragent,rackup,thor,zeitwerk,sidekiq,redis-client}
}

# Uses an apt state of its own, so the system's sources and packages stay as they are.
unpack_trixie_gems() (
  local gems work mirror
  gems=$(ruby -e 'print Gem.user_dir')
  echo "setup: unpacking from Debian 13 into $gems: $*"

  work=$(mktemp -d)
  trap 'rm -rf "$work"' EXIT
  cd "$work"
  mkdir -p lists/partial "$gems"
  touch status
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
  echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror trixie main" >sources.list

  local apt=(apt-get -qq -o Dir::Etc::sourcelist="$work/sources.list" -o Dir::Etc::sourceparts=-
    -o Dir::State::lists="$work/lists" -o Dir::State::status="$work/status" -o Dir::Cache="$work"
    -o APT::Sandbox::User="$(id -un)")
  "${apt[@]}" update
  "${apt[@]}" download "$@"
  for deb in *.deb; do dpkg -x "$deb" root; done

  cd root/usr/share/rubygems-integration/all
  # Debian keeps useragent's files outside its gem, and its sanitizer asks for a newer Nokogiri than it needs.
  local useragent
  useragent=gems/$(basename specifications/useragent-*.gemspec .gemspec)/lib
  mkdir -p "$useragent"
  cp -r "$work"/root/usr/lib/ruby/vendor_ruby/user{_,}agent* "$useragent"
  sed -i '/nokogiri/d' specifications/rails-html-sanitizer-*.gemspec
  cp -r . "$gems"
)
