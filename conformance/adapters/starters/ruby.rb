# frozen_string_literal: true

# unpercent check --profile rfc3986-form -- ruby ruby.rb
require 'uri'

$stdout.sync = true
puts "ready\tmy-decoder\t1.0"
$stdin.each_line(chomp: true) do |line|
  seq, hex, charset = line.split("\t")
  next puts "#{seq}\tunsupported" unless %w[- utf-8].include?(charset)

  input = [hex].pack('H*')
  output = URI.decode_www_form_component(input) # Replace this line with a call of your decoder.
  puts "#{seq}\tok\t#{output.unpack1('H*')}"
rescue ArgumentError
  puts "#{seq}\terror"
end
