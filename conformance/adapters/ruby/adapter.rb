# frozen_string_literal: true

# Adapter for Ruby's cgi and uri libraries. The argument names the entry point.

require 'cgi'
require 'uri'

PARSER = URI::RFC2396_Parser.new

# `syntax` matches what the parser around a decoder takes for itself.
ENTRY_POINTS = {
  'CGI.unescape' => { decode: CGI.method(:unescape) },
  'RFC2396_Parser#unescape' => { decode: PARSER.method(:unescape) },
  'URI.decode_www_form_component' => {
    decode: URI.method(:decode_www_form_component),
    rejection: ArgumentError
  },
  'URI.decode_www_form' => {
    decode: ->(input) { URI.decode_www_form("k=#{input}").dig(0, 1) },
    rejection: ArgumentError,
    syntax: /&/
  }
}.freeze

def reply(entry, input, charset)
  return 'unsupported' if !%w[- utf-8].include?(charset) || entry[:syntax]&.match?(input)

  "ok\t#{entry[:decode].call(input).unpack1('H*')}"
rescue *entry[:rejection] => e
  # The message quotes the input, which may be long or hold a line break.
  "error\t#{e.message.b[0, 100].tr('^ -~', '?')}"
end

name = ARGV.fetch(0)
entry = ENTRY_POINTS.fetch(name)
$stdout.sync = true
puts "ready\tRuby #{name}\t#{RUBY_VERSION}"
$stdin.each_line(chomp: true) do |line|
  seq, hex, charset = line.split("\t")
  puts "#{seq}\t#{reply(entry, [hex].pack('H*'), charset)}"
end
