# Loaded into every Ruby process of a check. It attaches to RSpec or Minitest as their classes are defined.
# It requires nothing, because a gem that is loaded before Bundler can be the wrong version.
module PandaReport
  REPORTS, OPTION, *ONLY = File.read(File.join(__dir__, 'settings.txt'), encoding: 'UTF-8').split("\n")
  START = Dir.pwd
  TEST_FILE = %r{(/(test|spec)_(?!helper)[^/]*|_(test|spec))\.rb\z}.freeze

  class << self
    attr_reader :owner

    def active?
      ENV['PANDA_CHECK_REPORTS'] == REPORTS
    end

    # From here on this process is the runner. Runners that its tests start are theirs, and report nothing.
    def claim(runner, owner)
      return unless active?

      ENV.delete('PANDA_CHECK_REPORTS')
      ENV['RUBYOPT'] = ENV['RUBYOPT'].to_s.sub(OPTION, '').strip
      @owner = owner
      @file = File.open(File.join(REPORTS, "#{Process.clock_gettime(Process::CLOCK_REALTIME, :millisecond)}-#{$$}.jsonl"), 'ab')
      @file.sync = true
      write(type: 'start', runner: runner)
    end

    def write(record)
      fields = record.map { |key, value| "\"#{key}\":#{json(value)}" }
      @file.write("{#{fields.join(',')}}\n")
    end

    def test(file, name, line, status, error = nil, failure = nil)
      message = error && (failure == 'assertion' ? error.message : "#{error.class}: #{error.message}")
      write(type: 'test', file: file && File.expand_path(file, START), name: name, line: line, status: status,
            failure: failure, message: message && message[0, 2000])
    end

    def test_file_in(error)
      (error.backtrace || []).map { |frame| frame[/\A(.+?):\d+/, 1].to_s }.grep(TEST_FILE).last
    end

    private

    def json(value)
      return value.nil? ? 'null' : value.to_s unless value.is_a?(String)

      text = value.dup.force_encoding('UTF-8').scrub.gsub(/:0x\h{8,}/, '')
      "\"#{text.gsub(/["\\\x00-\x1f]/) { |character| format('\u%04x', character.ord) }}\""
    end
  end

  module RSpecRunner
    def run(*)
      PandaReport.claim('rspec', self)
      return super unless PandaReport.owner.equal?(self)

      # Stopping at the first failure would make the remaining tests look as if they had vanished.
      configuration.define_singleton_method(:fail_fast) { nil }
      narrow unless ONLY.empty?
      result = super
      PandaReport.write(type: 'end')
      result
    end

    private

    def narrow
      PandaReport.write(type: 'narrowed')
      configuration.define_singleton_method(:files_to_run) do
        super().select { |file| File.exist?(file) && ONLY.include?(File.realpath(file)) }
      end
    end
  end

  module RSpecReporter
    def example_finished(example)
      record_for_panda(example) if reports_to_panda?
      super
    end

    def notify_non_example_exception(error, context)
      if reports_to_panda?
        file = context[/while loading (.+?\.rb)\b/i, 1]
        known = file && File.file?(file)
        PandaReport.test(known ? file : nil, known ? nil : context[/.*/], nil, 'failed', error,
                         context =~ /while loading/i ? 'load' : 'error')
      end
      super
    end

    private

    def reports_to_panda?
      owner = PandaReport.owner
      owner.is_a?(RSpecRunner) && owner.configuration.equal?(@configuration)
    end

    def record_for_panda(example)
      data = example.metadata
      groups = example.example_group.parent_groups.reverse.map(&:description)
      # An example with no title gets one from its matcher, but only if it runs that far.
      title = example.instance_variable_get(:@panda_title)
      status = { passed: 'passed', failed: 'failed' }.fetch(example.execution_result.status, 'skipped')
      error = status == 'failed' ? example.execution_result.exception : nil
      asserted = error.class.name.to_s =~ /ExpectationNotMet|MultipleExpectations|MockExpectation/
      file = data[:rerun_file_path] || data[:file_path]
      PandaReport.test(file, [*groups, title].join(' > '), file == data[:file_path] ? data[:line_number] : nil,
                       status, error, error && (asserted ? 'assertion' : 'error'))
    end
  end

  module RSpecExample
    def initialize(_group, title, *)
      super
      @panda_title = title.to_s.empty? ? 'example without a title' : title.to_s
    end
  end

  module MinitestReporter
    def start
      PandaReport.claim('minitest', self)
      super
    end

    def record(result)
      record_for_panda(result) if PandaReport.owner.equal?(self)
      super
    end

    def report
      PandaReport.write(type: 'end') if PandaReport.owner.equal?(self)
      super
    end

    private

    def record_for_panda(result)
      file, line = result.respond_to?(:source_location) ? result.source_location : result.method(result.name).source_location
      group = result.respond_to?(:klass) ? result.klass : result.class.name
      # A spec's name starts with its place in the file.
      name = "#{group} > #{result.name.sub(/\Atest_\d{4}_/, '')}"
      place = [file && File.file?(File.expand_path(file, START)) ? file : nil, name, line]
      return PandaReport.test(*place, result.skipped? ? 'skipped' : 'passed') if result.skipped? || result.passed?

      thrown = result.failure.is_a?(Minitest::UnexpectedError)
      PandaReport.test(*place, 'failed', thrown ? result.failure.error : result.failure, thrown ? 'error' : 'assertion')
    end
  end

  ATTACHED = {
    'RSpec::Core::Runner' => RSpecRunner,
    'RSpec::Core::Reporter' => RSpecReporter,
    'RSpec::Core::Example' => RSpecExample,
    'Minitest::CompositeReporter' => MinitestReporter
  }.freeze

  if active?
    name_of = Module.instance_method(:name)
    TracePoint.new(:end) do |point|
      attachment = ATTACHED[name_of.bind(point.self).call]
      point.self.prepend(attachment) if attachment
    end.enable

    # Minitest runs as the process ends, and not at all once a file has failed to load.
    at_exit do
      error = $!
      next if error.nil? || error.is_a?(SystemExit) || !active?

      file = test_file_in(error)
      next unless file || defined?(Minitest::Test)

      claim('minitest', self)
      test(file, file ? nil : 'the test files', nil, 'failed', error, 'load')
      write(type: 'end')
    end
  end
end
