import java.nio.file.Files;
import java.nio.file.Path;
import java.util.TreeSet;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.core.WhitespaceAnalyzer;
import org.apache.lucene.analysis.standard.StandardAnalyzer;
import org.apache.lucene.analysis.synonym.SolrSynonymParser;
import org.apache.lucene.analysis.synonym.SynonymGraphFilter;
import org.apache.lucene.analysis.synonym.SynonymMap;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;

/** With QUERIES FILE..., prints a line for each file: the words that each query searches for. */
public class ExpandQueries {
    /** With -Dstandard=true, the one in docs/search-engines.md: the standard tokeniser, in lower case. */
    static Analyzer analyser() {
        return Boolean.getBoolean("standard") ? new StandardAnalyzer() : new WhitespaceAnalyzer();
    }

    public static void main(String[] arguments) throws Exception {
        for (int k = 1; k < arguments.length; k++) {
            SolrSynonymParser parser = new SolrSynonymParser(true, true, analyser());
            parser.parse(Files.newBufferedReader(Path.of(arguments[k])));
            SynonymMap map = parser.build();
            for (String query : Files.readAllLines(Path.of(arguments[0]))) {
                TokenStream typed = analyser().tokenStream("", query);
                TokenStream tokens = new SynonymGraphFilter(typed, map, false);
                CharTermAttribute term = tokens.addAttribute(CharTermAttribute.class);
                TreeSet<String> words = new TreeSet<>();
                for (tokens.reset(); tokens.incrementToken(); ) words.add(term.toString());
                System.out.print(String.join(" ", words) + ";");
            }
            System.out.println();
        }
    }
}
