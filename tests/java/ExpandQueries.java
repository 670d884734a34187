import java.nio.file.Files;
import java.nio.file.Path;
import java.util.TreeSet;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.core.WhitespaceAnalyzer;
import org.apache.lucene.analysis.synonym.SolrSynonymParser;
import org.apache.lucene.analysis.synonym.SynonymGraphFilter;
import org.apache.lucene.analysis.synonym.SynonymMap;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;

/** With QUERIES FILE..., prints a line for each file: the words that each query searches for. */
public class ExpandQueries {
    public static void main(String[] arguments) throws Exception {
        for (int k = 1; k < arguments.length; k++) {
            SolrSynonymParser parser = new SolrSynonymParser(true, true, new WhitespaceAnalyzer());
            parser.parse(Files.newBufferedReader(Path.of(arguments[k])));
            SynonymMap map = parser.build();
            for (String query : Files.readAllLines(Path.of(arguments[0]))) {
                TokenStream typed = new WhitespaceAnalyzer().tokenStream("", query);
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
